//go:build !unix && !windows

package subprocess

import (
	"errors"
	"syscall"
	"time"
)

func asGroupLeader(attr *syscall.SysProcAttr) *syscall.SysProcAttr { return attr }

func trackGroup(int, time.Duration) (end func(), err error) { return nil, errors.ErrUnsupported }
