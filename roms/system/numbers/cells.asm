; The zero-page cells of the arithmetic.
;
; A packed number is 5 bytes: the exponent, then the mantissa from its high byte
; down, with the sign in place of the top bit. FAC and ARG hold numbers unpacked:
; that bit is set and the sign has a byte of its own, of which only bit 7 counts.
; The value is the mantissa, read as a fraction, times 2^(exponent - 128).
; Exponent 0 means zero, whatever the other bytes hold.
;
; Results carry a guard byte until they are rounded, and programs can see the
; difference, so the order of operands and the places of rounding are part of
; each routine's contract. In a header, "scratch" means any of the cells listed as that below.

FAC            = $9D    ; the accumulator: the exponent, then four mantissa bytes
FAC_EXPONENT   = $9D
FAC_SIGN       = $A2
FAC_GUARD      = $AC    ; a fifth mantissa byte, below FAC + 4; 0 once rounded

ARG            = $A5    ; the left operand, laid out like FAC and always rounded
ARG_EXPONENT   = $A5
ARG_SIGN       = $AA

INTEGER_HIGH   = $A0    ; where conversions to an integer leave their result
INTEGER_LOW    = $A1

NUMBER_POINTER = $AD    ; 2 bytes: the packed number last loaded or stored
RANDOM_SEED    = $C9    ; packed
NUMBER_TEXT    = $0100  ; up to 15 characters and a 0

; Scratch for the four operations
ARG_GUARD      = $AB    ; the guard byte that `exchange` took from FAC
RIGHT_MANTISSA = $62    ; 5 bytes: the multiplier or the divisor

; Scratch for the functions
SERIES_X       = $8A    ; packed: the argument of a polynomial
SERIES_TERM    = $8F    ; the low address byte of the coefficient in hand
SERIES_DEGREE  = $90    ; coefficients still to come
UNITS_BYTE     = $91    ; the low byte, in two's complement, of INT's last result
MIDDLE_OF_TURN = $92    ; bit 7: the last angle had a negative cosine
RESULT_SIGN    = $97    ; bit 7: the power being found, or the number being written, is negative

; Scratch for decimal text
DECIMAL_SCALE  = $93    ; the number is FAC times ten to this signed power
DECIMAL_POINT  = $94    ; reading: $FF once it is passed; writing: its index
DECIMAL_PLACE  = $95    ; the index of the character being written
DECIMAL_SEEN   = $96    ; nonzero once the trailing zeros are passed
DECIMAL_TENS   = $98    ; a digit waiting its turn, or $FF
