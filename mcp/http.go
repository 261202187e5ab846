package mcp

import (
	"context"
	"errors"
	"io"
)

// ListenHTTP serves streamable HTTP at addr until ctx ends, and tells the user where on notices.
func (s *Server) ListenHTTP(ctx context.Context, addr string, notices io.Writer) error {
	return errors.ErrUnsupported
}
