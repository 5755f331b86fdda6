// The Chinese for the texts of the guided set-up.
export const texts = {};
