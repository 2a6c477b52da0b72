import { Module } from '@nestjs/common';
import { provideSettings } from 'mcp-unifi';
import { AssetTools } from './asset.tools.js';
import { NoteSteps } from './note.steps.js';
import { AssetSettings } from './settings.js';

@Module({ providers: [AssetTools, NoteSteps, provideSettings(AssetSettings)] })
export default class ExampleModule {}
