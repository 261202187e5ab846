package index

import "smol/internal/hidden"

// Hidden returns the paths of the project that the map must neither read nor name.
func (x *Index) Hidden() hidden.Paths { return hidden.In(x.env, x.root) }
