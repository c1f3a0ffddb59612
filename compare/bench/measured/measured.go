// Package measured is the main function of a server whose whole process is measured.
//
// The parent passes two pipes, as file descriptors 3 and 4. For each byte that it
// writes on the first, the server writes a [Report] on the second. The server ends
// when the first is closed.
package measured

import (
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"
)

// A Report says what the process has spent so far.
type Report struct {
	Address            string        // where it serves HTTP, if it does
	CPU                time.Duration // of all its threads, in user and system mode
	Allocations, Bytes uint64
}

// Usage reports on this process.
func Usage() (Report, error) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return Report{CPU: time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), Allocations: memory.Mallocs, Bytes: memory.TotalAlloc}, err
}

// Main serves on stdio, or with the flag -http on a loopback port.
func Main(serveStdio func() error, handler http.Handler) {
	overHTTP := flag.Bool("http", false, "serve HTTP")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this file")
	flag.Parse()
	if *profile != "" {
		file, err := os.Create(*profile)
		Check(err)
		Check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	var address string
	if *overHTTP {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Check(err)
		address = listener.Addr().String()
		go func() { Check(http.Serve(listener, handler)) }()
	} else {
		go func() { Check(serveStdio()) }()
	}
	Check(syscall.SetNonblock(3, true)) // so that waiting on it holds no thread
	requests, reports := os.NewFile(3, "requests"), json.NewEncoder(os.NewFile(4, "reports"))
	for {
		if _, err := requests.Read(make([]byte, 1)); err != nil {
			return
		}
		report, err := Usage()
		Check(err)
		report.Address = address
		Check(reports.Encode(report))
	}
}

// Check ends the process if there is an error.
func Check(err error) {
	if err != nil {
		log.Fatal(os.Args[0], ": ", err)
	}
}
