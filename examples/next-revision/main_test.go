package main

func Example() {
	main()
	// Output:
	// tools/search at 2026-07-28 from the client is not-yet
	// completion/complete at 2026-07-28 from the client is active
	// {"name":"forecast","inputSchema":{"type":"object"}}
	// tools/search at 2027-03-01 from the client is active
	// completion/complete at 2027-03-01 from the client is removed
	// at /description: expected this required member, found nothing (revision 2027-03-01)
}
