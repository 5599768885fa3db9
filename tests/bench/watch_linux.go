package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

// watchMemory follows a process's peak until the result is called. The kernel's own account
// of a child would include what this process held when it started the child.
func watchMemory(pid int) func() int64 {
	result := make(chan int64)
	go func() {
		var kilobytes int64
		for {
			select {
			case result <- kilobytes << 10:
				return
			case <-time.After(50 * time.Millisecond):
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // the process may have ended
				if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
					_, _ = fmt.Sscan(rest, &kilobytes)
				}
			}
		}
	}()
	return func() int64 { return <-result }
}

// opensAFile reports whether any file in the folder was opened while work ran.
func opensAFile(folder string, work func() error) (bool, error) {
	events, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	if err != nil {
		return false, err
	}
	defer func() { _ = syscall.Close(events) }()
	if _, err := syscall.InotifyAddWatch(events, folder, syscall.IN_OPEN); err != nil {
		return false, err
	}
	if err := work(); err != nil {
		return false, err
	}
	buffer := make([]byte, 1<<16)
	n, err := syscall.Read(events, buffer)
	if errors.Is(err, syscall.EAGAIN) {
		return false, errors.New("the folder was not even listed")
	}
	// An event about the folder itself has no name, so the first that has one is about a file.
	for at := 0; at < n; at += syscall.SizeofInotifyEvent {
		if nameLength := binary.NativeEndian.Uint32(buffer[at+12:]); nameLength > 0 {
			return true, nil
		}
	}
	return false, err
}
