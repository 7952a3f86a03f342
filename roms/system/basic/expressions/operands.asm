; Operands: literals, variables, parentheses, unary operators and calls.

; ---- evaluate_operand
; Evaluates what an operator applies to. Its first byte tells its kind.
; Out:   as evaluate
; Uses:  A, X, Y
evaluate_operand:
    jsr CHRGOT
    bcc .number
    tax
    bmi .token
    cmp #"A"
    bcc .punctuation
    jmp load_variable
.punctuation:
    cmp #QUOTE
    beq .string
    cmp #"."
    bne evaluate_in_parentheses
.number:
    jmp read_number
.string:
    jmp read_quoted_string
.token:
    cmp #TOKEN_SGN
    bcc .prefix
    jmp call_function
.prefix:
    jsr CHRGET
    cpx #TOKEN_PLUS
    beq evaluate_operand
    jmp apply_prefix

; ---- evaluate_in_parentheses
; Evaluates an expression that must stand in parentheses.
; Out:   as evaluate
; Uses:  A, X, Y
evaluate_in_parentheses:
    jsr expect_open
    jsr evaluate
    jmp expect_close

#piece
; ---- apply_prefix
; Evaluates what follows a minus sign, NOT or FN.
; In:    X the token, already stepped over
; Uses:  A, X, Y
apply_prefix:
    cpx #TOKEN_FN
    beq .user_function
    cpx #TOKEN_NOT
    beq .not
    cpx #TOKEN_MINUS
    bne .misplaced
    jsr .operand
    jmp negate_fac
.not:
    jsr .operand
    lda #0
    cmp FAC_EXPONENT            ; sets the carry only for zero
    rol
    jmp float_truth
.operand:
    lda #RANK_UNARY
    jsr evaluate_above
    jmp require_number
.user_function:
    jmp call_user_function
.misplaced:
    jmp syntax_error

#piece
; ---- load_variable
; Fetches the value of the variable or element named at the text pointer. An unset simple variable
; reads as zero, and is not created.
; In:    A the name's first character
; Out:   as evaluate
; Uses:  A, X, Y, DESCRIPTOR
load_variable:
    jsr read_name_from_letter
    cmp #"("
    bne .simple
    jsr find_element
    jmp .load
.simple:
    jsr search_variables
    bcc .load
    lda #<zero_value
    ldy #>zero_value
.load:
    bit VARIABLE_NAME + 1
    bmi .not_real
    jmp load_fac
.not_real:
    sta DESCRIPTOR
    sty DESCRIPTOR + 1
    bit VARIABLE_NAME
    bmi .integer
    rts
.integer:
    ldy #1
    lda (DESCRIPTOR),y
    ldx #0
    tay
    lda (DESCRIPTOR,x)
    jmp float_signed_word

#piece
; ---- call_function
; Evaluates a call of a built-in function. Those from LEN on check their own argument's type.
; In:    A its token, at the text pointer
; Uses:  A, X, Y
call_function:
    cmp #TOKEN_MID + 1
    bcs .unknown
    pha
    jsr CHRGET
    cpx #TOKEN_SCRN             ; its keyword includes the parenthesis
    beq .call
    jsr expect_open
    jsr evaluate
    pla
    cmp #TOKEN_LEFT
    bcs .substring
    pha
    tax
    jsr expect_close
    cpx #TOKEN_LEN
    bcs .call
    cpx #TOKEN_USR              ; these three take either type
    beq .call
    cpx #TOKEN_FRE
    beq .call
    cpx #TOKEN_POS
    beq .call
    jsr require_number
.call:
    pla
    jmp call_value_routine
.substring:
    jmp take_substring
.unknown:
    jmp syntax_error

#piece
; ---- evaluate_next_byte (GTBYTC, $E6F5), evaluate_byte (GETBYT, $E6F8)
; Evaluates a number from 0 to 255. evaluate_next_byte first steps over a byte of text.
; CONINT ($E6FB) takes the number from FAC instead.
; Out:   X; A and the flags as CHRGOT
; Uses:  A, X, Y
#entry $E6F5 GTBYTC
evaluate_next_byte:
    jsr CHRGET
#entry $E6F8 GETBYT
evaluate_byte:
    jsr evaluate_number
#entry $E6FB CONINT
    jsr fac_to_byte
    jmp CHRGOT

#piece
; ---- evaluate_address_and_byte (GETNUM, $E746), evaluate_comma_byte (COMBYTE, $E74C)
; As evaluate_byte, after a comma; or after an ADDRESS and a comma.
; Uses:  A, X, Y
#entry $E746 GETNUM
evaluate_address_and_byte:
    jsr evaluate_address
    jmp evaluate_comma_byte
#entry $E74C COMBYTE
evaluate_comma_byte:
    jsr expect_comma
    jmp evaluate_byte

#piece
; ---- evaluate_address
; Evaluates a number from -65535 to 65535, as an address.
; Out:   ADDRESS, and A:Y
; Uses:  A, X, Y
evaluate_address:
    jsr evaluate_number
    jmp fac_to_address
