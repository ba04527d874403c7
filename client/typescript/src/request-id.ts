// Browsers offer randomUUID only to pages that came over TLS. Asking for random bytes takes longer
// than all the rest of making an id, so this asks for those of many ids at once.
const pool = new BigUint64Array(256);
let used = 0;

function sixteenDigits(): string {
  used %= pool.length;
  if (used === 0) crypto.getRandomValues(pool);
  return (pool[used++] ?? 0n).toString(16).padStart(16, "0");
}

/** 128 random bits, in hexadecimal. */
export function newRequestId(): string {
  return sixteenDigits() + sixteenDigits();
}
