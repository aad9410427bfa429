"""How TypeScript and JavaScript find modules, and what their types mean."""

from typing import Final

GLOBAL_MODULE: Final = "/globals"  # fed by every file that declares a global or an ambient module
