; The zero-page cells of the arithmetic.
;
; A packed number is 5 bytes: the exponent, then the mantissa from its high byte
; down, with the sign in place of the top bit. FAC and ARG hold numbers unpacked:
; that bit is set and the sign has a byte of its own, of which only bit 7 counts.
; Exponent 0 means zero, whatever the other bytes hold.

FAC            = $9D    ; the accumulator: the exponent, then four mantissa bytes
FAC_EXPONENT   = $9D
FAC_SIGN       = $A2
FAC_GUARD      = $AC    ; a fifth mantissa byte, below FAC+4; 0 once rounded

ARG            = $A5    ; the left operand, laid out like FAC and always rounded
ARG_EXPONENT   = $A5
ARG_SIGN       = $AA

INTEGER_HIGH   = $A0    ; where conversions to an integer leave their result
INTEGER_LOW    = $A1

NUMBER_POINTER = $AD    ; 2 bytes: the packed number being loaded or stored
RANDOM_SEED    = $C9    ; packed
NUMBER_TEXT    = $0100  ; up to 15 characters and a 0

; Calling contracts. Unless stated, a routine destroys A, X, Y, ARG and the
; scratch cells, expects nothing of the flags, and ends in RTS. Errors go to ERROR.
;
; Moving
;   load_fac             (MOVFM) packed at Y:A -> FAC, guard 0. Keeps X, ARG.
;   load_fac_at_pointer  the same from (NUMBER_POINTER)
;   store_fac            (MOVMF) round FAC, store it packed at Y:X. Keeps ARG; FAC stays, rounded.
;   store_fac_at_pointer the same to (NUMBER_POINTER), which every load and store leaves at the number
;   load_arg             packed at Y:A -> ARG. Keeps X, FAC.
;   round_fac            Keeps Y, ARG.
;   push_fac             (JSR only) round FAC and leave it on the stack as 5 packed bytes, the
;                        exponent on top: after TSX it is a packed number at $0101,X. FAC stays.
;   pop_arg              (JSR only) pull those 5 bytes into ARG. Keeps FAC.
;   round_loop_limit     FOR's limit: round FAC with the quirk; follow it with push_fac
;   zero_fac             FAC = 0. Keeps X, Y.
;
; FAC = ARG op FAC
;   add_arg  subtract_arg  multiply_arg  divide_arg  power_arg
; FAC = (packed at Y:A) op FAC
;   add_packed  subtract_packed  multiply_packed  divide_packed
;   compare_arg          A = $FF, 0, 1 (N and Z to match) as ARG is below, equal to, above FAC. Keeps FAC.
;   compare_packed       the same for the packed number at Y:A
;   NEXT: load_fac step, add_packed variable, store_fac_at_pointer, compare_packed limit;
;         the loop ends if A + (sign_of_fac of the step) = 0.
;   negate_fac           Keeps X, Y.
;   sign_of_fac          A = $FF, 0, 1 (N and Z to match). Keeps X, Y, FAC.
;   Truth is FAC_EXPONENT <> 0.
;
; From integers (these don't touch the type flag $11: the caller does, and `basic` owns
; the entry points $E2F2 and $E301 only if it wants them to; by default numbers pins both and clears $11 there)
;   float_signed_word    (GIVAYF) A:Y, A high. Clears $11.
;   float_unsigned_byte  (SNGFLT) Y. Clears $11.
;   float_signed_byte    A. Clears $11.
;   float_unsigned_word  A:Y, A high. Clears $11.
;
; To integers: all raise ILLEGAL QUANTITY, destroy FAC, and leave the result in
; INTEGER_HIGH:INTEGER_LOW and in A:Y (A high, N and Z from A)
;   fac_to_integer       (AYINT) signed, FAC as it stands
;   fac_to_integer_variable   for assignment to a % variable: rounds, with the quirk
;   fac_to_subscript     0 to 32767
;   fac_to_byte          0 to 255; the result is in X as well
;   fac_to_address       (GETADR) also to $50-$51
;
; Functions, FAC = f(FAC)
;   function_sgn function_int function_abs function_sqr function_rnd function_log
;   function_exp function_cos function_sin function_tan function_atn
;
; Text
;   read_number          the number whose first character is at the text pointer (it calls CHRGOT
;                        itself) -> FAC, unrounded. Signs may be ASCII or tokens. Leaves the
;                        text pointer at the first character not used. Clears $11.
;   format_fac           (FOUT) FAC -> 7-bit, 0-ended text at $0100; out: Y:A = $0100, X = length. Destroys FAC.
;   print_fac            (PRNTFAC) format_fac, then OUTDO ($DB5C) for each character; uses no string
;   print_unsigned_word  (LINPRT) A:X, A high. Destroys FAC.
;
; Errors, for anyone to JMP to: illegal_quantity, overflow
;
; Hi-res (roms/system/hires/); the caller checks the ranges
;   hires_page_1 (HGR)  hires_page_2 (HGR2)   whole statements, ending in RTS
;   hires_set_colour     ($F6F0) X = 0 to 7; itself raises ILLEGAL QUANTITY above 7
;   hires_move (HPOSN), hires_plot (HPLOT)    column Y:X, row A
;   hires_line (HLIN)    to column X:A, row Y
;   hires_draw (DRAW), hires_xdraw (XDRAW)    shape at Y:X, rotation A, from the pen (hires_move first for AT)
;   hires_select_shape   X = shape number -> its address in SHAPE_POINTER ($1A-$1B), which hires_move
;                        keeps; raises ILLEGAL QUANTITY past the table's count
;   hires_draw_selected, hires_xdraw_selected   that shape, rotated by ($F9)
