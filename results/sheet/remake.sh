#!/bin/sh
# Prints the standard deck's sheet into this folder. The pictures need poppler's pdftoppm.
set -e
cd "$(dirname "$0")"
for name in sheet.pdf sheet.html sheet.md; do stackpool sheet --out "$name" --force; done
stackpool sheet --paper letter --out sheet-letter.pdf --force
stackpool sheet straight-flush --out pocket-card.pdf --force
stackpool sheet --json > sheet.json
pdftoppm -r 100 -png sheet.pdf side
