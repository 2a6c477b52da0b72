import { ToolError } from '../../../../index.js';

export { someOf } from '../../../../internal.js';

export function refuse(problem: string): never {
  throw new ToolError('invalid', problem);
}
