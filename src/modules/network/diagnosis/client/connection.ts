import { round } from 'es-toolkit/math';
import { type Fields, fieldsIn, numberOf, recordsIn, textOf } from '../../../../index.js';
import { labelOf } from '../../devices/devices.js';
import { mergeFindings, preview } from '../rules/findings.js';
import {
  errorsOf,
  judgeErrors,
  judgeFlapping,
  judgeSpeed,
  type Port,
  portLabel,
  portsOf,
} from '../rules/link-rules.js';
import { changeRadio, frequencyOf, type Radio, radiosOf } from '../rules/radios.js';
import { CLIENT_THRESHOLDS, THRESHOLDS } from '../rules/thresholds.js';
import { judgeChannelLoad, judgeClientCount, signalOf } from '../rules/wifi-rules.js';
import { type Examination, labelled, type Problem, problem, type Subject } from './subject.js';

// The console counts from its own side: what an access point or switch sends, `tx`, the client downloads.

/** The radio or port of a client that is online, and the links from there to the gateway. */
export function examineConnection(subject: Subject): Examination {
  const { client, device, path, rows, clock } = subject;
  const onPath = new Map(path.map(({ mac, ports }) => [mac, ports]));
  const ports = portsOf(rows('ports').filter(({ mac }) => onPath.has(textOf(mac)))).filter(
    ({ device: { mac }, figures }) => onPath.get(textOf(mac))?.includes(Number(figures.port_idx)),
  );
  const own = ports.find(
    (port) => port.device === device && port.figures.port_idx === subject.portIndex,
  );
  const medium = client.is_wired ? examineCable(subject, own) : examineWifi(subject);
  const since = numberOf(client.assoc_time);
  const traffic = (side: string): number | undefined => {
    const bytes = numberOf(client[`wired-${side}_bytes-r`] ?? client[`${side}_bytes-r`]);
    return bytes === undefined ? undefined : round((bytes * 8) / 1e6, 2);
  };
  const names = new Map(rows('devices').map((each) => [each.mac, labelOf(each)]));
  return {
    shown: {
      connection: {
        type: client.is_wired ? 'wired' : 'wifi',
        since: since ? clock(since * 1000) : undefined,
        device: device && { name: labelOf(device), mac: device.mac },
        ...medium.shown,
        download_now_mbps: traffic('tx'),
        upload_now_mbps: traffic('rx'),
        path_to_gateway: device && path.flatMap(({ mac }) => names.get(mac) ?? []),
      },
    },
    problems: [
      ...medium.problems,
      ...labelled('link.slow', mergeFindings(ports.flatMap(judgeSpeed))),
      ...labelled('link.errors', mergeFindings(ports.flatMap(judgeErrors))),
      ...labelled('link.flapping', mergeFindings(ports.flatMap(judgeFlapping))),
      ...devicesOnPath(subject),
    ],
    doubts: medium.doubts,
  };
}

/** Also for a client that is offline, since a device on its way may be the cause. */
export function devicesOnPath({ path, rows, isOnline }: Subject): Problem[] {
  const devices = path.flatMap(({ mac }) => rows('devices').filter((each) => each.mac === mac));
  // The one nearest the gateway takes the others with it.
  const down = devices.findLast(({ state }) => state === 0);
  if (down) {
    const fact = `${labelOf(down)}, on its way to the gateway, is offline`;
    const next = { tool: 'diagnose_site' };
    return [
      problem('device.offline', 'critical', fact, "Check that device's power and cable.", next),
    ];
  }
  const meshed = isOnline && devices.find(({ uplink }) => fieldsIn(uplink).type === 'wireless');
  if (!meshed) return [];
  const fact = `${labelOf(meshed)} has a wireless uplink, which can halve the speed`;
  return [problem('link.mesh', 'info', fact, 'Give that device a cable.')];
}

function examineCable({ client, portIndex }: Subject, port?: Port): Examination {
  const speed = numberOf(port?.figures.speed) || numberOf(client.wired_rate_mbps);
  const isSlow =
    port && port.figures.media !== 'FE' && !!speed && speed <= THRESHOLDS.slow_link_mbps;
  return {
    shown: {
      port_idx: portIndex,
      port_name: port?.figures.name || undefined,
      link_mbps: speed,
      full_duplex: port?.figures.full_duplex,
      port_errors: port && errorsOf(port.figures)?.errors,
    },
    problems: isSlow
      ? [
          problem(
            'link.client_speed',
            'info',
            `${portLabel(port)} runs at ${speed} Mbit/s`,
            'That is normal for a camera, printer or TV. For a computer, try another cable.',
          ),
        ]
      : [],
    doubts: port ? [] : ['its switch port is not known'],
  };
}

function examineWifi(subject: Subject): Examination {
  const { client, rows } = subject;
  const ofBand = radiosOf(rows('radios').filter(({ mac }) => mac === client.ap_mac)).filter(
    ({ band }) => band === client.radio,
  );
  const radio = ofBand.find(({ settings }) => settings.name === client.radio_name) ?? ofBand[0];
  const [signal, retries] = [signalOf(client), retriesOf(client)];
  const mbps = (kbps: unknown): number | undefined =>
    round((numberOf(kbps) ?? 0) / 1000) || undefined;
  return {
    shown: {
      ssid: client.essid,
      band: frequencyOf(client.radio) || undefined,
      channel: client.channel,
      width_mhz: client.channel_width,
      signal_dbm: signal,
      noise_dbm: client.noise,
      download_link_mbps: mbps(client.tx_rate),
      upload_link_mbps: mbps(client.rx_rate),
      download_retries_pct: retries,
      channel_busy_pct: radio?.channel_busy_pct,
      interference_pct: radio?.interference_pct,
      clients_on_radio: radio?.client_count,
    },
    problems: [
      ...judgeSignal(client, radio),
      ...(radio ? labelled('wifi.busy_channel', judgeChannelLoad(radio)) : []),
      ...(radio ? labelled('wifi.overloaded', judgeClientCount(radio)) : []),
      ...judgeRetries(retries),
      ...judgeBand(client, radio),
    ],
    doubts: [
      ...(signal === undefined ? ['its signal is not known'] : []),
      ...((radio?.channel_busy_pct ?? null) === null ? ["its channel's load is not known"] : []),
    ],
  };
}

/** Of the frames sent to the client since it connected. */
function retriesOf({ tx_retries, wifi_tx_attempts }: Fields): number | undefined {
  const [retries, attempts = 0] = [numberOf(tx_retries), numberOf(wifi_tx_attempts)];
  if (retries === undefined || attempts < CLIENT_THRESHOLDS.retries_min_frames) return undefined;
  return Math.min(100, round((100 * retries) / attempts));
}

function judgeRetries(percent = 0): Problem[] {
  if (percent < CLIENT_THRESHOLDS.retries_pct) return [];
  const fact = `${percent}% of the frames to it had to be sent again`;
  const advice = 'This follows from a weak signal or interference, so cure those first.';
  return [problem('wifi.retries', 'warning', fact, advice)];
}

function judgeSignal(client: Fields, radio?: Radio): Problem[] {
  const signal = signalOf(client) ?? 0;
  if (signal >= THRESHOLDS.weak_signal_dbm) return [];
  const fact = `Its signal is weak, at ${signal} dBm`;
  const weak = (advice: string, ...next: Problem['next']): Problem[] => [
    problem('wifi.weak_signal', 'warning', fact, advice, ...next),
  ];
  if (client.fixed_ap_enabled) {
    return weak(
      "It is locked to one access point. Lift that in the client's settings in the UniFi app.",
    );
  }
  const power = radio?.tx_power_in_use_dbm;
  const isTurnedDown = radio && ['low', 'custom'].includes(textOf(radio.settings.tx_power_mode));
  if (isTurnedDown && power && power <= CLIENT_THRESHOLDS.low_power_dbm) {
    const raise = changeRadio('set_radio_tx_power', radio, { mode: 'auto' });
    return weak(`Move it closer, or raise the power of ${radio.label} from ${power} dBm.`, raise);
  }
  return weak(
    'Reconnect it, so that it picks the nearest access point. If it stays weak, move it or add one.',
    preview('reconnect_client', { mac: client.mac }),
  );
}

function judgeBand(client: Fields, radio?: Radio): Problem[] {
  const isOffered = recordsIn(radio?.device.vap_table).some(
    (each) => each.essid === client.essid && each.radio === 'na',
  );
  const isNear = (signalOf(client) ?? -Infinity) >= CLIENT_THRESHOLDS.strong_signal_dbm;
  // A client of an earlier standard may have no 5 GHz radio.
  const isRecent = ['ax', 'be'].includes(textOf(client.radio_proto));
  if (client.radio !== 'ng' || !isOffered || !isNear || !isRecent) return [];
  const fact = 'It uses 2.4 GHz, though the faster 5 GHz is in reach';
  const next = preview('reconnect_client', { mac: client.mac });
  return [problem('wifi.slow_band', 'info', fact, 'If it has 5 GHz, reconnect it.', next)];
}
