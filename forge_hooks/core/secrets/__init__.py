"""Finding secrets in text, and keeping them out of what we print and store.

`detect` finds them by their form, with one module for each kind. `known` finds the values that
this process has learnt are secret, whatever their form. `masking` hides both.
"""

from forge_hooks.core.secrets.detect import holds_secret
from forge_hooks.core.secrets.masking import mask, mask_known, redact

__all__ = ["holds_secret", "mask", "mask_known", "redact"]
