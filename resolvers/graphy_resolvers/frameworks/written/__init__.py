"""Python as it is written, for the rules of frameworks: strings, lists and calls, through names.

    url = f"{API}/orders/"
    client.get(url)

The binder knows only that `url` is a string. `strings.of(argument)` gives `/api/orders/`.
"""
