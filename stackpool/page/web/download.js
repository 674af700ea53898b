// Handing files to the player.

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/** A ZIP archive, without compression, of texts by their file names. */
export function zip(files) {
  const encoder = new TextEncoder();
  const short = (number) => [number & 255, (number >>> 8) & 255];
  const long = (number) => [...short(number), ...short(number >>> 16)];
  const [contents, directory] = [[], []];
  for (const file of Object.entries(files)) {
    const [name, bytes] = file.map((text) => encoder.encode(text));
    // Version 2.0, no flags, no compression, and midnight on 1 January 1980: the name has the date.
    const how = [20, 0, 0, 0, 33].flatMap(short);
    const sizes = [crc32(bytes), bytes.length, bytes.length, name.length].flatMap(long);
    const place = [...Array(10).fill(0), ...long(contents.length)];
    directory.push(...long(0x02014b50), ...short(20), ...how, ...sizes, ...place, ...name);
    contents.push(...long(0x04034b50), ...how, ...sizes, ...name, ...bytes);
  }
  const count = short(Object.keys(files).length);
  const where = [...long(directory.length), ...long(contents.length)];
  const end = [...long(0x06054b50), ...long(0), ...count, ...count, ...where, ...short(0)];
  return new Uint8Array([...contents, ...directory, ...end]);
}

/** `content` is text or bytes. */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
