/**
 * A query's parameters, with the NUL in any text replaced. PostgreSQL refuses that character and
 * SQLite may cut the text at it. Both replace a lone surrogate in the same way by themselves.
 */
export function storable<T>(parameters: readonly T[]): (T | string)[] {
  return parameters.map((value) =>
    typeof value === 'string' && value.includes('\0') ? value.replaceAll('\0', '\ufffd') : value,
  );
}
