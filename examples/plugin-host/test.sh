#!/bin/sh
# test.sh HOST LIBRARY: runs the host on a tone of known pitch and level, with no ONNX Runtime. Needs sox.
set -eux
export LC_ALL=C ORT_DYLIB_PATH=/nonexistent
host=$1 library=$2

for rate in 8000 44100; do
  sox -R -n -t s16 -c 1 -r $rate - synth 1 sine 200 gain -6 | "$host" "$library" $rate > rows.csv 2> summary.txt
  grep -x "median pitch: 200 Hz" summary.txt
  # A header and 100 rows. A sine that peaks at -6 dB has an RMS of 0.354.
  awk -F, 'NF != 131 { bad = 1 }
    NR == 1 { named = $2 == "F0final_sma" && $10 == "pcm_RMSenergy_sma" }
    $1 == "0.50" { right = $2 > 199 && $2 < 201 && $10 > 0.35 && $10 < 0.36 }
    END { exit bad || !named || !right || NR != 101 }' rows.csv
done

fails_with() {
  status=0
  "$host" "$2" "$3" < /dev/null 2> error.txt || status=$?
  [ $status = 1 ] && grep "$1" error.txt
}
fails_with "missing.so" ./missing.so 8000
fails_with "voxcue_error_message" libm.so.6 8000
fails_with "sample rate is 100 Hz" "$library" 100
