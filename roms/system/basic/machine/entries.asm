; Customary addresses that machine code calls, where the routine itself lies elsewhere.

; ---- read_line_entries (INLIN, $D52C; with the prompt character in X, $D52E)
#entry $D52C INLIN
read_line_entries:
    ldx #$80
#entry $D52E
    txa
    jmp read_line

#piece
; ---- finish_line_entry (GDBUFS, $D539)
#entry $D539 GDBUFS
finish_line_entry:
    jmp finish_line

#piece
; ---- parentheses_entry (PARCHK, $DEB2)
#entry $DEB2 PARCHK
parentheses_entry:
    jmp evaluate_in_parentheses

#piece
; ---- illegal_quantity_entry (IQERR, $E199)
#entry $E199 IQERR
illegal_quantity_entry:
    jmp illegal_quantity

#piece
; ---- whole_array_entry (GETARYPT, $F7D9)
#entry $F7D9 GETARYPT
whole_array_entry:
    jmp find_whole_array
