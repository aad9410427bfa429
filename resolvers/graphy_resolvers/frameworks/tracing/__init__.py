"""Follows a value that the language cannot type, from where it is made to where it is used.

Nothing says what `pb.NewTillClient(conn)` gives while the generated code is not in the repo. A
`Tracer` knows, and carries that through locals, fields and results to `till.Charge(...)`.
"""
