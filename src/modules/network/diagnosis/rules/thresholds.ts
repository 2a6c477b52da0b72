/** Where each judgement begins. `diagnose_site` shows them in its reply. */
export const THRESHOLDS = {
  /** Devices run at 60 to 80% of their memory by design, and peak briefly above that. */
  cpu_pct: 90,
  mem_pct: 90,
  /** Phones begin to look for another access point at -70 to -75 dBm. */
  weak_signal_dbm: -75,
  /** One or two weak clients are people at the edge of the building. */
  weak_signal_clients: 3,
  /** Three weak clients among sixty are no fault either, so their share counts too. */
  weak_signal_share_pct: 20,
  /** Below this a connection barely works, so even one client is worth naming. */
  very_weak_signal_dbm: -80,
  /** Above this, clients wait noticeably for their turn to send. */
  channel_busy_pct: 70,
  /** A shared channel does harm only if others take a good part of its time. */
  interference_pct: 25,
  /** Clients of one radio take turns. Plans for offices allow about 30, so this leaves a margin. */
  clients_per_radio: 50,
  /** 5 GHz has room for two channels of 160 MHz in most countries, so a third must share. */
  wide_5ghz_radios: 3,
  /** 2.4 GHz carries further at equal power. At twice the power, clients prefer it to 5 GHz. */
  power_gap_db: 3,
  /** Leaves room for the leases of clients that have just left, which the console does not list. */
  pool_used_pct: 85,
  /** A gigabit link falls back to this speed when one pair of its cable is broken. */
  slow_link_mbps: 100,
  /** A sound cable has almost no errors, and TCP slows down at one packet in a thousand. */
  link_error_pct: 0.1,
  /** Plugging a cable in makes a few errors. */
  link_errors: 100,
  /** Docking, sleeping and restarting drop a link a few times a day, but not every hour. */
  link_drops_per_day: 24,
  /** One or two short breaks a day are what many providers' lines do. */
  brief_outages: 3,
  /** Covers "since yesterday". */
  window_hours: 24,
  /** One page of a log, which takes one request. */
  log_rows: 100,
  /** Keeps the reply small on a large site. The rest are counted. */
  findings_per_rule: 10,
};

/** Those that only `diagnose_client` uses. */
export const CLIENT_THRESHOLDS = {
  /** Consoles rate clients with 10 to 20% of retries as fully satisfied. */
  retries_pct: 30,
  /** A share of fewer frames than this is chance. */
  retries_min_frames: 1000,
  /** 5 GHz arrives about 10 dB weaker, so from here it would still be good. */
  strong_signal_dbm: -60,
  /** About what the `low` setting gives. */
  low_power_dbm: 10,
  /** A device that is back this soon did not sleep or leave: it lost its connection. */
  quick_return_seconds: 120,
  /** A restart or a lift ride explains a few in a day. */
  drops: 5,
  /** A walk down a corridor and back explains a few returns to the same access point. */
  roams_back: 5,
  /** DHCP takes seconds, and the console learns of the address within its next report or two. */
  address_wait_seconds: 120,
  /** A video call beside other work needs about this much. */
  low_limit_mbps: 10,
  /** Five pages, read in two round trips. */
  log_rows: 500,
};
