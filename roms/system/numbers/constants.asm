; Packed constants. They share one page, so that a single byte names each:
; see add_constant and its kin.

; ---- number_constants
; Single constants.
#at $D000
number_constants:
constant_quarter:
    byte $7F, $00, $00, $00, $00
constant_minus_half:
    byte $80                        ; and the next four
constant_half:
    byte $80, $00, $00, $00, $00
constant_ten:
    byte $84, $20, $00, $00, $00
constant_root_two:
    byte $81, $35, $04, $F3, $34
constant_log_of_two:
    byte $80, $31, $72, $17, $F8
constant_root_half:
    byte $80, $35, $04, $F3, $34
constant_billion:
    byte $9E, $6E, $6B, $28, $00
constant_half_pi:
    byte $81, $49, $0F, $DA, $A2
constant_log2_of_e:
    byte $81, $38, $AA, $3B, $29
nine_digits_high:
    byte $9E, $6E, $6B, $27, $FD    ; 999999999.25
nine_digits_low:
    byte $9B, $3E, $BC, $1F, $FD    ; 99999999.90625
random_increment:
    byte $68, $28, $B1, $46, $20    ; 3.927677783E-8
random_multiplier:
    byte $98, $35, $44, $7A, $68    ; 11879546.406
integer_loophole:
    byte $90, $80, $00, $00, $20    ; -32768.00049

; Each series runs from its lowest power up, and its label is on the highest.

; ---- log_series
; log2((1 + x) / (1 - x)), in odd powers
LOG_DEGREE = 3
    byte $82, $38, $AA, $3B, $20    ; 2.8853900731
    byte $80, $76, $38, $93, $16    ; 0.96180075919
    byte $80, $13, $9B, $0B, $64    ; 0.57658454124
log_series:
    byte $7F, $5E, $56, $CB, $79    ; 0.43425594189

; ---- exp_series, constant_one
; 2^x, for x from 0 to 1
EXP_DEGREE = 7
constant_one:
    byte $81, $00, $00, $00, $00
    byte $80, $31, $72, $18, $10    ; 0.69314718619
    byte $7E, $75, $FD, $E7, $C6    ; 0.2402263846
    byte $7C, $63, $59, $58, $0A    ; 0.05550512686
    byte $7A, $1D, $84, $1C, $2A    ; 9.6140170135E-3
    byte $77, $2F, $EE, $E3, $85    ; 1.3422634825E-3
    byte $74, $16, $7E, $B3, $1B    ; 1.4352314037E-4
exp_series:
    byte $71, $34, $58, $3E, $56    ; 2.1498763701E-5

; ---- sine_series, constant_two_pi
; The sine of x turns, in odd powers
SINE_DEGREE = 5
constant_two_pi:
    byte $83, $49, $0F, $DA, $A2
    byte $86, $A5, $5D, $E7, $28    ; -41.341702104
    byte $87, $23, $35, $DF, $E1    ; 81.605223686
    byte $87, $99, $68, $89, $01    ; -76.704170257
    byte $86, $28, $07, $FB, $F8    ; 42.007797122
sine_series:
    byte $84, $E6, $1A, $2D, $1B    ; -14.381390672

; ---- arctangent_series
; The arctangent of x up to 1, in odd powers
ARCTANGENT_DEGREE = 11
    byte $81, $00, $00, $00, $00    ; 1
    byte $7F, $AA, $AA, $AA, $13    ; -0.33333331568
    byte $7E, $4C, $CC, $91, $C7    ; 0.19999912049
    byte $7E, $92, $44, $99, $3A    ; -0.14283980767
    byte $7D, $63, $30, $88, $7E    ; 0.11093241343
    byte $7D, $B7, $EA, $51, $7A    ; -0.089802395378
    byte $7D, $14, $64, $70, $4C    ; 0.07245719654
    byte $7C, $DE, $53, $CB, $C1    ; -0.054279132761
    byte $7C, $0C, $1F, $67, $CA    ; 0.034209638048
    byte $7B, $83, $FC, $B0, $10    ; -0.016111701843
    byte $79, $1E, $F4, $A6, $F5    ; 4.8509421558E-3
arctangent_series:
    byte $76, $B3, $83, $BD, $D3    ; -6.8479391189E-4
