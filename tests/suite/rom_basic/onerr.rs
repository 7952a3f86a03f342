//! Programs that trap errors by the hundred, and neither resume nor repair the stack.

use super::Console;

/// Needs half of the stack.
const DEEP_ENDING: &str = "
    900 POKE 216,0:FOR A=1 TO 2:FOR B=1 TO 1:FOR C=1 TO 1:FOR D=1 TO 1:FOR E=1 TO 2
    910 GOSUB 920:NEXT E,D,C,B,A:PRINT N;\" \";T:END
    920 T=T+1+A*E:RETURN";

#[test]
fn the_stack_outlasts_them_wherever_they_arise() {
    for failing in [
        "20 X=1/0",
        "20 X=1+(2*(3+SQR(-1)))",
        "20 A$=\"A\"+(\"B\"+CHR$(300))",
        "20 HOME X",
        "20 FOR I=1 TO 9:READ X",
        "20 FOR I=1 TO 9:FOR J=1 TO 9:GOSUB 25\n25 FOR K=1 TO 2:X=Y(11)",
        "20 GOSUB 25\n25 GOSUB 26\n26 GOTO 27",
        "20 ON N-INT(N/3)*3 GOTO 24,25:NEXT\n24 FOR I=1 TO 2:RETURN\n25 GOSUB 24",
    ] {
        let mut console = Console::with(&format!(
            "10 ONERR GOTO 800\n{failing}\n800 N=N+1:IF PEEK(222)=77 THEN STOP\n810 IF N<600 THEN 20{DEEP_ENDING}"
        ));
        assert_eq!(console.enter("RUN"), "600 13", "{failing}");
    }
}

#[test]
fn frames_opened_after_one_error_survive_the_next() {
    let mut console = Console::with(
        "10 ONERR GOTO 100
         20 FOR I=1 TO 5:GOSUB 30
         30 X=1/0
         40 ONERR GOTO 200
         50 FOR J=3 TO 7 STEP 2:GOSUB 60:PRINT J;:NEXT:PRINT \" \";M:END
         60 FOR K=1 TO 100:X=1/0
         70 NEXT:RETURN
         100 GOTO 40
         200 M=M+1:CALL -3288:GOTO 70",
    );
    assert_eq!(console.enter("RUN"), "357 300");
}

#[test]
fn frames_hidden_by_an_earlier_error_stay_out_of_reach() {
    let mut console = Console::with(
        "10 ONERR GOTO 30
         20 FOR I=1 TO 5:X=1/0
         30 ONERR GOTO 50
         40 FOR J=1 TO 1:X=1/0
         50 CALL -3288:POKE 216,0:NEXT J:PRINT J:NEXT I",
    );
    assert_eq!(console.enter("RUN"), "2\n\n?NEXT WITHOUT FOR ERROR IN 50");
}
