// Package proof holds only tests. They hold the generated codec to the schemas,
// with package validate as a reference that shares no code with it:
//
//   - the two give the same verdict on generated values and their mutants, and
//     what is valid survives decoding and encoding;
//   - what decodes at one revision is written validly at any other, or refused;
//   - recorded traffic gets the verdicts that an outside validator gave it;
//   - fuzz targets do the same for any bytes, and benchmarks show linear growth.
//
// docs/proof.md has the commands and the figures.
package proof
