import { Injectable } from '@nestjs/common';
import { SecretCollector } from '../../changes/collect/secret-collector.js';
import type { Fields } from '../../common/json.js';
import { Arg } from '../args/arg.decorators.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { ChangeCalls } from '../run/change-calls.js';

class CollectArgs {
  @Arg.text('', { maxLength: 128 })
  change_id!: string;
}

/** Behind `/changes/{id}/collect` and the CLI. No model is ever offered it. */
@HostTools('approvers')
@Injectable()
export class SecretTools {
  constructor(
    private readonly calls: ChangeCalls,
    private readonly collector: SecretCollector,
  ) {}

  @Tool({
    name: 'collect_secrets',
    effect: 'read',
    description: 'Show the secrets that a change made.',
  })
  collect({ change_id }: CollectArgs, call: Invocation): Promise<Fields> {
    return this.calls.run(call, ({ actor }) => this.collector.collect(change_id, actor));
  }
}
