import { Module } from '@nestjs/common';
import { provideSettings } from '../../index.js';
import { AccessApi } from './access-api.js';
import { AccessSettings } from './access-settings.js';
import { CardSteps, PassSteps, PinSteps } from './credentials/credential.steps.js';
import { CredentialTools } from './credentials/credential.tools.js';
import { RevocationTools } from './credentials/revocation.tools.js';
import { DeviceTools } from './devices/device.tools.js';
import { DoorControlTools } from './doors/door-control.tools.js';
import { EmergencySteps, LockRuleSteps, UnlockSteps } from './doors/door.steps.js';
import { DoorTools } from './doors/door.tools.js';
import { DoorFeed } from './events/door-feed.js';
import { EventTools } from './events/event.tools.js';
import { PolicyTools } from './policies/policy.tools.js';
import { SystemTools } from './system/system.tools.js';
import { UserControlTools } from './users/user-control.tools.js';
import { AssignmentSteps, UserSteps } from './users/user.steps.js';
import { UserTools } from './users/user.tools.js';
import { VisitorControlTools } from './visitors/visitor-control.tools.js';
import { VisitorSteps } from './visitors/visitor.steps.js';
import { VisitorTools } from './visitors/visitor.tools.js';

const readTools = [
  DoorTools,
  PolicyTools,
  CredentialTools,
  VisitorTools,
  UserTools,
  EventTools,
  DeviceTools,
  SystemTools,
];
const writeTools = [DoorControlTools, VisitorControlTools, UserControlTools, RevocationTools];
const stepHandlers = [
  UnlockSteps,
  LockRuleSteps,
  EmergencySteps,
  VisitorSteps,
  UserSteps,
  AssignmentSteps,
  CardSteps,
  PassSteps,
  PinSteps,
];

@Module({
  providers: [
    provideSettings(AccessSettings),
    AccessApi,
    DoorFeed,
    ...readTools,
    ...writeTools,
    ...stepHandlers,
  ],
})
export class AccessModule {}
