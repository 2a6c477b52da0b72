import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Fields,
  type Projection,
  type Step,
  type StepHandler,
  StepKind,
} from '../../../index.js';
import { ProtectClient } from '../api/protect-client.js';
import { SWITCH_PROJECTIONS } from './switch-projections.js';
import { type SwitchName, switchOf } from './switches.js';
import { SWITCH_STEP } from './target.js';

@StepKind(SWITCH_STEP)
@Injectable()
export class SwitchSteps implements StepHandler {
  read(step: Step, unifi: ConsoleReader): Promise<Fields | null> {
    return switchOf(step).read(new ProtectClient(unifi), step);
  }

  async project(step: Step): Promise<Projection[]> {
    return [SWITCH_PROJECTIONS[step.context?.switch as SwitchName](step, step.after ?? {})];
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<void> {
    await switchOf(step).write(new ProtectClient(unifi), step, step.after ?? {});
  }
}
