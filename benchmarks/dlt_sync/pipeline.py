"""The same sync written for dlt, at the fastest settings found. Runs in benchmarks/.venv."""

import argparse
import os

import dlt
from brevo import brevo_destination
from shopify import shopify_source

parser = argparse.ArgumentParser()
parser.add_argument("kind", choices=["contacts", "orders"])
parser.add_argument("shopify_url")
parser.add_argument("brevo_url")
parser.add_argument("--list-id", type=int, required=True)
parser.add_argument("--bulk", action="store_true", help="use /contacts/import and /orders/status/batch")
parser.add_argument("--limit", type=float, default=0, help="Brevo's writes a second; 0 is no limit")

if __name__ == "__main__":
    options = parser.parse_args()
    # Each file is one load job. dlt saves a job's progress after each batch, and repeats an unsaved batch.
    if options.bulk:
        batch_size = file_size = 10_000 if options.kind == "contacts" else 1_000
    else:
        batch_size, file_size = (1, 10) if options.limit else (250, 250)
    os.environ |= {
        "RUNTIME__DLTHUB_TELEMETRY": "false",
        "DLT_DATA_DIR": "dlt",
        "DATA_WRITER__DISABLE_COMPRESSION": "true",
        "NORMALIZE__DATA_WRITER__BUFFER_MAX_ITEMS": str(file_size),
        "NORMALIZE__DATA_WRITER__FILE_MAX_ITEMS": str(file_size),
        "LOAD__WORKERS": "20",
    }
    pipeline = dlt.pipeline("benchmark", destination=brevo_destination(options, batch_size))
    pipeline.run(shopify_source(options.kind, options.shopify_url))
