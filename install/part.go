package install

import "smol/internal/safefile"

// An edit takes a file's text to another. Both ways, nil stands for no file.
type edit = func(old []byte, made receipt) ([]byte, error)

// A part is one thing that smol adds to one file.
type part struct {
	file        safefile.File
	add, remove edit
	in          func(data []byte) bool // even as the user has edited it
	leaving     bool                   // add and remove have changed places
}

// reversed is the step that takes p out.
func (p part) reversed() part {
	p.add, p.remove, p.leaving = p.remove, p.add, true
	return p
}

func reverse(parts []part) (steps []part) {
	for _, p := range parts {
		steps = append(steps, p.reversed())
	}
	return steps
}

func (p part) present() bool {
	data, err := p.file.Read()
	return err == nil && data != nil && p.in(data)
}

// remains reports whether the part is in its file after this step.
func (p part) remains() bool {
	data, err := p.file.Read()
	if err != nil {
		return false
	}
	if edited, err := p.add(data, receipt{}); err == nil {
		data = edited
	}
	return data != nil && p.in(data)
}
