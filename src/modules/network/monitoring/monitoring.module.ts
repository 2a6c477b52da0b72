import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { CaptureTools } from './capture.tools.js';
import { FlowTools } from './flows/flow.tools.js';
import { HealthTools } from './health.tools.js';
import { UsageHistoryTools } from './history/history.tools.js';
import { AlarmTools } from './logs/alarm.tools.js';
import { LiveEventTools } from './logs/live-event.tools.js';
import { LogTimeline } from './logs/log-timeline.js';
import { LogTools } from './logs/log.tools.js';
import { NetworkFeed } from './logs/network-feed.js';
import { StatsTools } from './stats.tools.js';
import { TopologyTools } from './topology/topology.tools.js';

@Module({
  imports: [CoreModule],
  providers: [
    NetworkFeed,
    HealthTools,
    LogTools,
    LogTimeline,
    AlarmTools,
    LiveEventTools,
    StatsTools,
    UsageHistoryTools,
    FlowTools,
    TopologyTools,
    CaptureTools,
  ],
})
export class MonitoringModule {}
