"""The largest inputs that vidsim takes. They lie above what people really bring."""

MAX_SIDE = 8192
MAX_PIXELS = MAX_SIDE * MAX_SIDE
MAX_HOURS = 48
MAX_SECONDS = MAX_HOURS * 3600
MAX_IMAGE_PIXELS = 210_000_000

TOO_LARGE = f"its picture size is invalid or past the limit, {MAX_SIDE}x{MAX_SIDE} pixels"
TOO_LONG = f"it is longer than the limit, {MAX_HOURS} hours"
