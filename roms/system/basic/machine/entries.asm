; Customary addresses that machine code calls, where the routine itself lies elsewhere.

; ---- read_line_entries (INLIN, $D52C; with the prompt character in X, $D52E)
#at $D52C
read_line_entries:
    ldx #$80
    txa
    jmp read_line

#piece
; ---- finish_line_entry (GDBUFS, $D539)
#at $D539
finish_line_entry:
    jmp finish_line

#piece
; ---- parentheses_entry (PARCHK, $DEB2)
#at $DEB2
parentheses_entry:
    jmp evaluate_in_parentheses

#piece
; ---- illegal_quantity_entry (IQERR, $E199)
#at $E199
illegal_quantity_entry:
    jmp illegal_quantity

#piece
; ---- whole_array_entry (GETARYPT, $F7D9)
#at $F7D9
whole_array_entry:
    jmp find_whole_array
