package tool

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
	MaxImageBytes = 3 << 20
	MaxImageSide  = 8000 // pixels
)

// AsImage returns data as an image, if it is one within the limits.
func AsImage(data []byte) (history.Block, bool) {
	kind := http.DetectContentType(data)
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	// The standard library cannot measure a WebP image.
	fits := kind == "image/webp" || err == nil && max(size.Width, size.Height) <= MaxImageSide
	return history.Block{Type: history.BlockImage, Data: data, MimeType: kind}, fits && len(data) <= MaxImageBytes
}
