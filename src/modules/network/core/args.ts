import { Arg, type Fields, WriteArgs } from '../../../index.js';

export class RecordRef extends WriteArgs {
  @Arg.text('Id or name') id!: string;
}

export class RecordUpdate extends RecordRef {
  @Arg.object('Whole top-level fields, as listed') updates!: Fields;
}
