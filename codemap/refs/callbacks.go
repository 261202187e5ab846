package refs

import (
	"slices"

	"smol/codemap/outline"
)

// maxCallbackTypes bounds the declarations that are read to find the type of one callback.
const maxCallbackTypes = 16

// callbackParameter returns the type of the first parameter of a function that is passed in the call that opens at the given token.
func (r *resolver) callbackParameter(src *source, open int) meaning {
	callee := open - 1
	if !src.isWord(callee) {
		return meaning{}
	}
	if qualifier := src.qualifier(callee); qualifier >= 0 && src.in(callee, iterators) {
		return r.element(r.valueAt(src, qualifier))
	}
	m := r.meaningOf(src, callee, src.text(callee))
	if m.kind != declared {
		return meaning{}
	}
	d := m.declarations[0]
	parameter, known := r.callbacks[d]
	if !known {
		r.callbacks[d] = meaning{} // in case the search leads back here
		steps := r.steps
		parameter = r.firstFunctionType(d)
		parameter.ambiguous = true // the callee may take several kinds of function
		r.callbacks[d] = parameter
		r.steps = steps
	}
	return parameter
}

// firstFunctionType finds the nearest type of the form (a: T) => R in a declaration, or in the types that it names, and returns T.
func (r *resolver) firstFunctionType(start declaration) meaning {
	queue := []declaration{start}
	for n := 0; n < len(queue); n++ {
		d := queue[n]
		s, last := d.src, min(d.extent().Last, d.extent().Name+maxLookaround)
		if open := d.parameters(); d.isFunction() && open >= 0 {
			last = s.closing(open)
		}
		for i := d.extent().Name + 1; i <= last; i++ {
			r.steps = 0
			if s.kind(i) == '(' && s.kind(i+2) == ':' && s.kind(s.after(i)) == outline.Arrow {
				return r.typeAt(s, i+3)
			}
			if !s.isWord(i) || !s.among(i-1, ":=|") && !s.is(i-1, "extends") {
				continue
			}
			for _, named := range only(r.inFile(s, s.text(i)).declarations, declaration.mayBeFunctionType) {
				if len(queue) < maxCallbackTypes && !slices.ContainsFunc(queue, named.is) {
					queue = append(queue, named)
				}
			}
		}
	}
	return meaning{}
}

// mayBeFunctionType reports whether d is an alias of something other than an object, or an interface that can be called.
func (d declaration) mayBeFunctionType() bool {
	body := d.src.pair(d.extent().Last)
	if d.src.kind(body) == '{' {
		return d.isType() && d.src.among(body+1, "(<")
	}
	return d.isType()
}
