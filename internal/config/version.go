package config

// Version is the release's number. A release build sets it with the linker.
var Version = "0.2.0"
