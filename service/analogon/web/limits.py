"""How much a request may carry."""

from flask import request

from analogon.web.context import current_library
from analogon.web.rules import Access

MEGABYTE = 1_000_000
MAX_HEADER_BYTES = 256 * 1024
"""The request line counts too, so this bounds a query string."""
MAX_PUBLIC_BODY_BYTES = 64 * 1024
MAX_FORM_PARTS = 1000


def limit_body(access: Access) -> None:
    """Uploads are spooled to disk, so they may be larger than what is parsed in memory."""
    settings = current_library().settings
    if access is Access.PUBLIC:
        request.max_content_length = MAX_PUBLIC_BODY_BYTES
    else:
        is_upload = access is Access.ADMIN and _is_multipart()
        request.max_content_length = (settings.max_upload_mb if is_upload else settings.max_body_mb) * MEGABYTE
    request.max_form_memory_size = settings.max_body_mb * MEGABYTE
    request.max_form_parts = MAX_FORM_PARTS


def too_large() -> str:
    settings = current_library().settings
    return (
        f"The request is too large. A body may have {settings.max_body_mb:,} MB (ANALOGON_MAX_BODY_MB), and an import "
        f"{settings.max_upload_mb:,} MB (ANALOGON_MAX_UPLOAD_MB) in {MAX_FORM_PARTS:,} files and fields."
    )


def _is_multipart() -> bool:
    return request.mimetype == "multipart/form-data"
