"""What a file is for. The engine decides that, in one place.

Every query reads these, and most need nothing else of the layout, which is slow to import.
"""

from typing import Final

PRODUCT: Final = "product"
TEST: Final = "test"
EXAMPLE: Final = "example"
GENERATED: Final = "generated"
VENDORED: Final = "vendored"
ROLES: Final = (PRODUCT, TEST, EXAMPLE, GENERATED, VENDORED)
