; Expressions, by precedence climbing.
;
; A number is left in FAC, and a string in DESCRIPTOR; VALUE_TYPE says which. A left operand
; waits on the stack, over its operator, while the right one is evaluated.

RANK_OR       = 1
RANK_AND      = 2
RANK_RELATION = 3
RANK_SUM      = 4
RANK_PRODUCT  = 5
RANK_POWER    = 6
RANK_UNARY    = 7

; ---- operator_ranks
; How tightly each operator binds, in token order: + - * / ^ AND OR > = <
operator_ranks:
    byte RANK_SUM, RANK_SUM, RANK_PRODUCT, RANK_PRODUCT, RANK_POWER, RANK_AND, RANK_OR
    byte RANK_RELATION, RANK_RELATION, RANK_RELATION

#piece
; ---- evaluate_number (FRMNUM, $DD67), require_number ($DD6A), require_string ($DD6C)
; Evaluates an expression that must be a number; or checks the last value's type.
; evaluate_next_number first steps over a byte.
; Uses:  A, X, Y
evaluate_next_number:
    jsr CHRGET
#entry $DD67 FRMNUM
evaluate_number:
    jsr evaluate
#entry $DD6A
require_number:
    clc
    skip1
#entry $DD6C
require_string:
    sec
    lda #0
    adc VALUE_TYPE              ; 0 only for a number without the carry, or a string with it
    bne type_mismatch
    rts

#piece
; ---- type_mismatch ($DD76)
; Raises TYPE MISMATCH.
; Out:   never returns
#entry $DD76
type_mismatch:
    ldx #ERROR_TYPE_MISMATCH
    jmp raise_error

#piece
; The evaluator, worked through.
;
; evaluate_above is given a rank, its floor. It reads an operand, and then takes operators for as
; long as they outrank the floor. For each, it calls itself for the right operand, with that
; operator's rank as the floor. So a tighter operator is used up by the inner call, and an equal or
; looser one is left for the outer: 8 - 2 - 1 groups from the left.
;
; Invariant, at .operator: the last value is that of all the text this call has passed, and the
; call's floor is on top of the stack.
;
; The stack in 1 + 2 * 3 - 4, when the 3 has been read and the minus is next:
;
;     floor 5          third call: the minus has rank 4, so it returns 3
;     return address
;     2, in 5 bytes
;     *
;     floor 4          second call: makes 2 * 3; 4 is not above 4, so it returns 6
;     return address
;     1, in 5 bytes
;     +
;     floor 0          first call: makes 1 + 6, and then takes the minus
;     return address
;
; Packing rounds each left operand, while a right one arrives in FAC with its guard byte. That is
; why A * B and B * A can differ.

; ---- evaluate (FRMEVL, $DD7B), evaluate_above
; Evaluates the expression at the text pointer; or only as far as its operators outrank a floor.
; In:    A the floor, at evaluate_above
; Out:   FAC or DESCRIPTOR, VALUE_TYPE; the text pointer at the first byte not used
; Uses:  A, X, Y, ARG, LEFT_DESCRIPTOR, SCRATCH, every short-lived cell
#entry $DD7B FRMEVL
evaluate:
    lda #0                      ; every operator outranks this
evaluate_above:
    pha                         ; the floor
    tsx
    cpx #EXPRESSION_LIMIT       ; all nesting comes through here, so one test guards the stack
    bcc .too_deep
    jsr evaluate_operand
.operator:
    ldy #0
    lda (TEXT_POINTER),y        ; the operand has stepped over any spaces
    tax
    pla                         ; A = the floor, X = the next byte
    cpx #TOKEN_PLUS             ; the ten operators are neighbours among the tokens
    bcc .done                   ; anything else ends the expression
    cpx #TOKEN_LESS + 1
    bcs .done
    ldy operator_ranks - TOKEN_PLUS,x
    sty SCRATCH
    cmp SCRATCH
    bcs .done                   ; not above the floor: it is an outer call's
    pha                         ; it is ours; the floor goes back,
    jsr read_operator
    txa
    pha                         ; then the operator,
    bit VALUE_TYPE
    bmi .strings
    jsr push_fac                ; then the left operand
    lda SCRATCH                 ; the operator's rank is the inner call's floor
    jsr evaluate_above          ; FAC = the right operand
    bit VALUE_TYPE
    bmi type_mismatch
    jsr pop_arg                 ; ARG = the left operand
    pla                         ; the operator
    jsr apply_to_numbers
    jmp .operator               ; the result is the next operator's left operand
.strings:
    lda DESCRIPTOR              ; a string waits as its descriptor's address,
    pha                         ; which stays good if the collector moves the text
    lda DESCRIPTOR + 1
    pha
    lda SCRATCH
    jsr evaluate_above
    jsr require_string
    pla
    sta LEFT_DESCRIPTOR + 1
    pla
    sta LEFT_DESCRIPTOR
    pla                         ; the operator
    jsr apply_to_strings
    jmp .operator
.done:
    rts
.too_deep:
    jmp out_of_memory

#piece
; ---- read_operator
; Steps over an operator. A relation may have several signs, each at most once.
; In:    X the token at the text pointer
; Out:   X that token, or for a relation the sum of 1 for >, 2 for = and 4 for <
; Uses:  A, X, Y, SCRATCH_2
read_operator:
    cpx #TOKEN_GREATER
    bcs .relation
    jmp CHRGET
.relation:
    txa
    ldx #0
.sign:
    stx SCRATCH_2
    tay
    txa
    eor relation_bits - TOKEN_GREATER,y
    tax
    cpx SCRATCH_2
    bcc .repeated
    jsr CHRGET
    cmp #TOKEN_LESS + 1
    bcs .done
    cmp #TOKEN_GREATER
    bcs .sign
.done:
    rts
.repeated:
    jmp syntax_error

#piece
; ---- relation_bits
; The bit of each relation sign, in token order: > = <
relation_bits:
    byte 1, 2, 4

#piece
; ---- apply_to_numbers, call_value_routine
; FAC = ARG operator FAC; or runs the routine of any token from + on.
; In:    A the operator from read_operator, with N to match; or the token
; Uses:  A, X, Y, and whatever the routine does
apply_to_numbers:
    bmi call_value_routine
    pha
    jsr compare_arg
    jmp judge_relation
call_value_routine:
    asl
    tax
    lda value_routines + 1 - (TOKEN_PLUS * 2 & $FF),x
    pha
    lda value_routines - (TOKEN_PLUS * 2 & $FF),x
    pha
    rts

#piece
; ---- judge_relation
; Ends a comparison.
; In:    A = $FF, 0 or 1 as the left operand is below, equal to or above the right; the relation on
;        the stack, over the return address
; Out:   FAC = 1 if the relation holds, else 0
; Uses:  A, X, Y
judge_relation:
    eor #$FF
    tax
    inx
    inx                         ; now 2, 1 or 0
    pla
    and relation_bits,x
    jmp float_truth

#piece
; ---- logical_and, logical_or, float_truth
; FAC = ARG AND FAC, ARG OR FAC, or another truth value: 1 or 0.
; In:    Z set for false, at float_truth
; Uses:  A, X, Y
logical_and:
    lda ARG_EXPONENT
    beq float_truth
    lda #0
    skip2
logical_or:
    lda ARG_EXPONENT
    ora FAC_EXPONENT
float_truth:
    beq .float
    lda #1
.float:
    tay
    jmp float_unsigned_byte
