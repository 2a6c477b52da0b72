// In a configuration file, `${NAME}` is a variable and `$${` is the text `${`.

const MARK = /\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g;

export function escapeVariables(text: string): string {
  return text.replaceAll('${', () => '$${');
}

/** `valueOf` gets no name for a `${` that begins no variable. */
export function fillVariables(text: string, valueOf: (name?: string) => string): string {
  return text.replace(MARK, (mark, name?: string) => (mark === '$${' ? '${' : valueOf(name)));
}
