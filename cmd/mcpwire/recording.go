package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mcpwire/mcpwire/check"
	"github.com/mcpwire/mcpwire/internal/cli/findings"
	"github.com/mcpwire/mcpwire/internal/cli/tap"
)

// A recording is a recorder with its file and its printer of findings, either of which may be nil.
type recording struct {
	*tap.Recorder
	file     *os.File
	findings *findings.Printer
	con      console
}

func startRecording(path string, checks bool, con console) (r *recording, err error) {
	r = &recording{con: con}
	opts := tap.Options{
		// A host starts its server again and again, and each run appends.
		Connection: fmt.Sprintf("%d-%d", time.Now().UnixMicro(), os.Getpid()),
		OnError:    func(err error) { con.report("mcpwire: %v", err) },
	}
	if checks {
		r.findings = findings.NewPrinter(con.stderr, findings.Text)
		if opts.Log, err = check.NewLog(check.Options{File: "tap"}, r.findings.Print); err != nil {
			return nil, err
		}
	}
	if path == "-" {
		return nil, usagef("-record needs a file: standard output may carry the protocol")
	}
	if path != "" {
		r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600) // tools' arguments and results may be private
		if err != nil {
			return nil, err
		}
		if endsMidLine(r.file) {
			if _, err := r.file.WriteString("\n"); err != nil {
				return nil, errors.Join(err, r.file.Close())
			}
		}
		opts.Out = r.file
	}
	r.Recorder = tap.NewRecorder(opts)
	return r, nil
}

// endsMidLine reports a recording that a full disk or a kill cut short. A record that joined its last line would be lost.
func endsMidLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	reader, err := os.Open(file.Name())
	if err != nil {
		return false
	}
	defer reader.Close()
	var last [1]byte
	_, err = reader.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// finish says what the recording lacks. That is no reason to change the exit status, which a host takes for the server's.
func (r *recording) finish() {
	const timeout = 5 * time.Second
	err := r.Close(timeout)
	if err != tap.ErrUnfinished {
		if r.file != nil {
			err = errors.Join(err, r.file.Close())
		}
		if r.findings != nil {
			r.con.report("%s", r.findings.Tally())
		}
	}
	if err != nil {
		r.con.report("mcpwire: %v", err)
	}
}
