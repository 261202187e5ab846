package agent

import (
	"bytes"
	"image"
	_ "image/gif" // for DecodeConfig
	_ "image/jpeg"
	_ "image/png"
	"net/http"

	"smol/agent/history"
)

// An image that a provider refuses would fail every later request too, so these are the limits of the strictest.
const (
	maxImage = 3 << 20 // bytes
	maxSide  = 8000    // pixels
)

// asImage returns data as an image, if it is one within the limits.
func asImage(data []byte) (history.Block, bool) {
	kind := http.DetectContentType(data)
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	fits := kind == "image/webp" || err == nil && max(size.Width, size.Height) <= maxSide // the standard library reads no WebP
	return history.Block{Type: history.BlockImage, Data: data, MimeType: kind}, fits && len(data) <= maxImage
}
