//go:build !linux

package faults

import (
	"errors"
	"os"
	"syscall"
)

// narrowPipe holds less than a line: it is a socket with the smallest buffers.
func narrowPipe() (r, w *os.File, err error) {
	const size = 8
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), errors.Join(
		syscall.SetsockoptInt(ends[0], syscall.SOL_SOCKET, syscall.SO_RCVBUF, size),
		syscall.SetsockoptInt(ends[1], syscall.SOL_SOCKET, syscall.SO_SNDBUF, size))
}
