package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"

	"github.com/mcpwire/mcpwire/compare/bench/books"
	"github.com/mcpwire/mcpwire/compare/bench/measured"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/tables"
)

// inFlight is how many calls are under way at once.
const inFlight = 8

// A process is a running server, whose main function is [measured.Main].
type process struct {
	cmd      *exec.Cmd
	requests *os.File
	reports  *os.File
	// exchange sends n requests, inFlight at a time, and passes each reply to check.
	exchange exchange
}

type exchange func(n int, request func(i int) []byte, check func(reply []byte) error) error

// startProcess returns a process that the caller must stop.
func startProcess(overHTTP bool, program string, args ...string) (*process, error) {
	p := &process{cmd: exec.Command(program, append([]string{fmt.Sprint("-http=", overHTTP)}, args...)...)}
	theirRequests, requests, err1 := os.Pipe()
	reports, theirReports, err2 := os.Pipe()
	stdin, err3 := p.cmd.StdinPipe()
	stdout, err4 := p.cmd.StdoutPipe()
	p.requests, p.reports = requests, reports
	p.cmd.ExtraFiles, p.cmd.Stderr = []*os.File{theirRequests, theirReports}, os.Stderr
	err := errors.Join(err1, err2, err3, err4, p.cmd.Start())
	theirRequests.Close()
	theirReports.Close()
	report, err5 := p.usage()
	if err := errors.Join(err, err5); err != nil {
		return nil, errors.Join(err, p.stop())
	}
	if overHTTP {
		p.exchange = httpExchange("http://" + report.Address + "/mcp")
	} else {
		p.exchange = stdioExchange(stdin, stdout)
	}
	return p, nil
}

func (p *process) usage() (report measured.Report, err error) {
	if _, err := p.requests.Write([]byte{0}); err != nil {
		return report, err
	}
	err = json.NewDecoder(p.reports).Decode(&report)
	return report, err
}

func (p *process) stop() error {
	return errors.Join(p.requests.Close(), p.cmd.Wait(), p.reports.Close())
}

// stdioExchange writes a request, by itself, as each reply comes.
func stdioExchange(stdin io.Writer, stdout io.Reader) exchange {
	replies := bufio.NewReaderSize(stdout, 1<<20)
	return func(n int, request func(int) []byte, check func([]byte) error) error {
		for sent, answered := 0, 0; answered < n; answered++ {
			for ; sent < min(n, answered+inFlight); sent++ {
				if _, err := stdin.Write(append(request(sent), '\n')); err != nil {
					return err
				}
			}
			reply, err := replies.ReadSlice('\n')
			if err != nil {
				return err
			}
			if err := check(reply); err != nil {
				return err
			}
		}
		return nil
	}
}

// httpExchange has a connection for each call that is under way.
func httpExchange(url string) exchange {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight}}
	return func(n int, request func(int) []byte, check func([]byte) error) error {
		var (
			sent    atomic.Int64
			callers sync.WaitGroup
			errs    [inFlight]error
		)
		for c := range errs {
			callers.Go(func() {
				var reply bytes.Buffer
				for i := int(sent.Add(1)); i <= n && errs[c] == nil; i = int(sent.Add(1)) {
					reply.Reset()
					errs[c] = post(client, url, request(i-1), &reply)
					if errs[c] == nil {
						errs[c] = check(reply.Bytes())
					}
				}
			})
		}
		callers.Wait()
		return errors.Join(errs[:]...)
	}
}

func post(client *http.Client, url string, body []byte, reply *bytes.Buffer) error {
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{
		"Content-Type":          {"application/json"},
		"Accept":                {"application/json, text/event-stream"},
		headers.ProtocolVersion: {string(revision)},
		headers.Method:          {tables.MethodCallTool},
		headers.Name:            {books.Tool.Name},
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = reply.ReadFrom(response.Body)
	return err
}
