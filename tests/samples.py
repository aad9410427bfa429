"""A small shop with two dependencies, which the tests of the verbs share."""

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["postal"]\n',
    "src/shop/__init__.py": "from shop.cart import Cart\nfrom postal import Parcel\n",
    "src/shop/tax.py": '''\
        RATE = 19


        def rate(country: str = "DE") -> int:
            """The rate in percent.

            It is the same everywhere.
            """
            return RATE


        def unused(): ...
        ''',
    "src/shop/cart.py": """\
        import subprocess

        import postal
        from shop.pay import Method
        from shop.tax import rate


        class Cart:
            def __init__(self):
                self.items = []

            def total(self):
                return len(self.items) * rate()

            def checkout(self, method: Method):
                method.charge(self.total())
                postal.send(postal.Parcel())

            def print_receipt(self):
                subprocess.run(["lp"])


        class GiftCart(Cart): ...
        """,
    "src/shop/pay.py": """\
        class Method:
            def charge(self, amount): ...


        class Card(Method):
            def charge(self, amount):
                authorize()


        class Cash(Method):
            def charge(self, amount): ...


        def authorize(): ...


        def at_the_till(cash: Cash):
            cash.charge(1)


        def refund(anything):
            anything.reverse()


        def reverse(): ...
        """,
    "src/shop/web.py": """\
        import absent
        from shop import Cart
        from shop.pay import Card


        def buy():
            Cart().checkout(Card())


        def send():
            absent.notify()
        """,
    "tests/test_cart.py": """\
        from shop.cart import Cart


        class TestCart:
            def test_total(self):
                assert Cart().total() == 0
        """,
}

INSTALLED = {
    "postal/__init__.py": "from postal._core import Parcel, send\n",
    "postal/_core.py": """\
        import stamps


        class Parcel:
            def __init__(self):
                stamps.lick()


        def send(parcel): ...
        """,
    "postal-1.2.dist-info/RECORD": "postal/__init__.py,,\n",
    "stamps.py": "def lick(): ...\n",
    "unimported/__init__.py": "",
}
