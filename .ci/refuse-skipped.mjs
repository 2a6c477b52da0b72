// Fails if a vitest JSON report holds a test that did not run.
import { readFileSync } from 'node:fs';

const { testResults } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const skipped = testResults
  .flatMap((file) => file.assertionResults)
  .filter(({ status }) => status !== 'passed');
for (const { status, fullName } of skipped) console.error(`${status}: ${fullName}`);
process.exitCode = skipped.length === 0 ? 0 : 1;
