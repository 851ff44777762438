import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // Far from UTC, so that a date read in local time shows up as a failure.
    env: { TZ: 'Pacific/Kiritimati' },
    testTimeout: 180_000,
    hookTimeout: 600_000,
  },
});
