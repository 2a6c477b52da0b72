export type Run = (tool: string, args?: object) => Promise<any>;

/** One use of a writing tool, for the suite that previews, applies and undoes them all. */
export interface WriteCase {
  tool: string;
  /** Tells several cases of one tool apart. */
  title?: string;
  /** The arguments, or a function that prepares the console through other tools and returns them. */
  args: object | ((run: Run) => Promise<object>);
  /** The Network versions on which it works. On the others it must be refused without a write. */
  profiles?: (9 | 10 | 11)[];
  /** How many sites the console needs, if more than one. */
  sites?: number;
}

const files = (import.meta as any).glob('../*/write-cases/*.ts', {
  eager: true,
  import: 'default',
});

export const writeCases = Object.entries<WriteCase[]>(files).flatMap(([path, list]) =>
  list.map((each) => ({
    ...each,
    label: [each.tool, each.title].filter(Boolean).join(': '),
    isNetwork: path.includes('/network/'),
    app: path.split('/')[1],
  })),
);

export const networkCases = writeCases.filter(({ isNetwork }) => isNetwork);

export const argsOf = (server, { args }: WriteCase) =>
  typeof args === 'function' ? args((tool, given) => server.run(tool, given)) : args;
