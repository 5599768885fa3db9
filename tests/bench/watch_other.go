//go:build !linux

package main

import "errors"

func watchMemory(int) func() int64 { return func() int64 { return 0 } }

func opensAFile(string, func() error) (bool, error) { return false, errors.ErrUnsupported }
