import { Module } from '@nestjs/common';
import { CameraTools } from './cameras/camera.tools.js';

@Module({ providers: [CameraTools] })
export class ProtectModule {}
