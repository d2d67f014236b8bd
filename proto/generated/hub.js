/*eslint-disable block-scoped-var, id-length, no-control-regex, no-magic-numbers, no-mixed-operators, no-prototype-builtins, no-redeclare, no-shadow, no-var, sort-vars, default-case, jsdoc/require-param*/
import $protobuf from "protobufjs/minimal.js";

// Common aliases
const $Reader = $protobuf.Reader, $Writer = $protobuf.Writer, $util = $protobuf.util;
const $Object = $util.global.Object, $undefined = $util.global.undefined, $Error = $util.global.Error, $RangeError = $util.global.RangeError;

// Exported root namespace
const $root = $protobuf.roots["default"] || ($protobuf.roots["default"] = {});

export const spokewise = $root.spokewise = (() => {

    /**
     * Namespace spokewise.
     * @exports spokewise
     * @namespace
     */
    const spokewise = {};

    spokewise.v1 = (function() {

        /**
         * Namespace v1.
         * @memberof spokewise
         * @namespace
         */
        const v1 = {};

        v1.JoinRequest = (function() {

            /**
             * Properties of a JoinRequest.
             * @typedef {Object} spokewise.v1.JoinRequest.$Properties
             * @property {string|null} [cluster] JoinRequest cluster
             * @property {string|null} [tokenId] JoinRequest tokenId
             * @property {string|null} [tokenSecret] JoinRequest tokenSecret
             * @property {Uint8Array|null} [identityKey] JoinRequest identityKey
             * @property {string|null} [clusterId] JoinRequest clusterId
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a JoinRequest.
             * @memberof spokewise.v1
             * @interface IJoinRequest
             * @augments spokewise.v1.JoinRequest.$Properties
             * @deprecated Use spokewise.v1.JoinRequest.$Properties instead.
             */

            /**
             * Shape of a JoinRequest.
             * @typedef {spokewise.v1.JoinRequest.$Properties} spokewise.v1.JoinRequest.$Shape
             */

            /**
             * Constructs a new JoinRequest.
             * @memberof spokewise.v1
             * @classdesc Represents a JoinRequest.
             * @constructor
             * @param {spokewise.v1.JoinRequest.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const JoinRequest = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * JoinRequest cluster.
             * @member {string} cluster
             * @memberof spokewise.v1.JoinRequest
             * @instance
             */
            JoinRequest.prototype.cluster = "";

            /**
             * JoinRequest tokenId.
             * @member {string} tokenId
             * @memberof spokewise.v1.JoinRequest
             * @instance
             */
            JoinRequest.prototype.tokenId = "";

            /**
             * JoinRequest tokenSecret.
             * @member {string} tokenSecret
             * @memberof spokewise.v1.JoinRequest
             * @instance
             */
            JoinRequest.prototype.tokenSecret = "";

            /**
             * JoinRequest identityKey.
             * @member {Uint8Array} identityKey
             * @memberof spokewise.v1.JoinRequest
             * @instance
             */
            JoinRequest.prototype.identityKey = $util.newBuffer([]);

            /**
             * JoinRequest clusterId.
             * @member {string} clusterId
             * @memberof spokewise.v1.JoinRequest
             * @instance
             */
            JoinRequest.prototype.clusterId = "";

            /**
             * Encodes the specified JoinRequest message. Does not implicitly {@link spokewise.v1.JoinRequest.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.JoinRequest
             * @static
             * @param {spokewise.v1.JoinRequest.$Properties} message JoinRequest message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            JoinRequest.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.cluster != null && $Object.hasOwnProperty.call(message, "cluster") && message.cluster !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.cluster);
                if (message.tokenId != null && $Object.hasOwnProperty.call(message, "tokenId") && message.tokenId !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.tokenId);
                if (message.tokenSecret != null && $Object.hasOwnProperty.call(message, "tokenSecret") && message.tokenSecret !== "")
                    writer.uint32(/* id 3, wireType 2 =*/26).string(message.tokenSecret);
                if (message.identityKey != null && $Object.hasOwnProperty.call(message, "identityKey") && message.identityKey.length)
                    writer.uint32(/* id 4, wireType 2 =*/34).bytes(message.identityKey);
                if (message.clusterId != null && $Object.hasOwnProperty.call(message, "clusterId") && message.clusterId !== "")
                    writer.uint32(/* id 5, wireType 2 =*/42).string(message.clusterId);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a JoinRequest message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.JoinRequest
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.JoinRequest & spokewise.v1.JoinRequest.$Shape} JoinRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            JoinRequest.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.JoinRequest();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.cluster = value;
                            else
                                delete message.cluster;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.tokenId = value;
                            else
                                delete message.tokenId;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.tokenSecret = value;
                            else
                                delete message.tokenSecret;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.identityKey = value;
                            else
                                delete message.identityKey;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.clusterId = value;
                            else
                                delete message.clusterId;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return JoinRequest;
        })();

        v1.JoinResponse = (function() {

            /**
             * Properties of a JoinResponse.
             * @typedef {Object} spokewise.v1.JoinResponse.$Properties
             * @property {boolean|null} [newIdentity] JoinResponse newIdentity
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a JoinResponse.
             * @memberof spokewise.v1
             * @interface IJoinResponse
             * @augments spokewise.v1.JoinResponse.$Properties
             * @deprecated Use spokewise.v1.JoinResponse.$Properties instead.
             */

            /**
             * Shape of a JoinResponse.
             * @typedef {spokewise.v1.JoinResponse.$Properties} spokewise.v1.JoinResponse.$Shape
             */

            /**
             * Constructs a new JoinResponse.
             * @memberof spokewise.v1
             * @classdesc Represents a JoinResponse.
             * @constructor
             * @param {spokewise.v1.JoinResponse.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const JoinResponse = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * JoinResponse newIdentity.
             * @member {boolean} newIdentity
             * @memberof spokewise.v1.JoinResponse
             * @instance
             */
            JoinResponse.prototype.newIdentity = false;

            /**
             * Encodes the specified JoinResponse message. Does not implicitly {@link spokewise.v1.JoinResponse.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.JoinResponse
             * @static
             * @param {spokewise.v1.JoinResponse.$Properties} message JoinResponse message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            JoinResponse.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.newIdentity != null && $Object.hasOwnProperty.call(message, "newIdentity") && message.newIdentity !== false)
                    writer.uint32(/* id 1, wireType 0 =*/8).bool(message.newIdentity);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a JoinResponse message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.JoinResponse
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.JoinResponse & spokewise.v1.JoinResponse.$Shape} JoinResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            JoinResponse.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.JoinResponse();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.newIdentity = value;
                            else
                                delete message.newIdentity;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return JoinResponse;
        })();

        v1.CertificateRequest = (function() {

            /**
             * Properties of a CertificateRequest.
             * @typedef {Object} spokewise.v1.CertificateRequest.$Properties
             * @property {string|null} [cluster] CertificateRequest cluster
             * @property {string|null} [purpose] CertificateRequest purpose
             * @property {Uint8Array|null} [publicKey] CertificateRequest publicKey
             * @property {Uint8Array|null} [identityKey] CertificateRequest identityKey
             * @property {Uint8Array|null} [signature] CertificateRequest signature
             * @property {string|null} [previousCertificate] CertificateRequest previousCertificate
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a CertificateRequest.
             * @memberof spokewise.v1
             * @interface ICertificateRequest
             * @augments spokewise.v1.CertificateRequest.$Properties
             * @deprecated Use spokewise.v1.CertificateRequest.$Properties instead.
             */

            /**
             * Shape of a CertificateRequest.
             * @typedef {spokewise.v1.CertificateRequest.$Properties} spokewise.v1.CertificateRequest.$Shape
             */

            /**
             * Constructs a new CertificateRequest.
             * @memberof spokewise.v1
             * @classdesc Represents a CertificateRequest.
             * @constructor
             * @param {spokewise.v1.CertificateRequest.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const CertificateRequest = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * CertificateRequest cluster.
             * @member {string} cluster
             * @memberof spokewise.v1.CertificateRequest
             * @instance
             */
            CertificateRequest.prototype.cluster = "";

            /**
             * CertificateRequest purpose.
             * @member {string} purpose
             * @memberof spokewise.v1.CertificateRequest
             * @instance
             */
            CertificateRequest.prototype.purpose = "";

            /**
             * CertificateRequest publicKey.
             * @member {Uint8Array} publicKey
             * @memberof spokewise.v1.CertificateRequest
             * @instance
             */
            CertificateRequest.prototype.publicKey = $util.newBuffer([]);

            /**
             * CertificateRequest identityKey.
             * @member {Uint8Array} identityKey
             * @memberof spokewise.v1.CertificateRequest
             * @instance
             */
            CertificateRequest.prototype.identityKey = $util.newBuffer([]);

            /**
             * CertificateRequest signature.
             * @member {Uint8Array} signature
             * @memberof spokewise.v1.CertificateRequest
             * @instance
             */
            CertificateRequest.prototype.signature = $util.newBuffer([]);

            /**
             * CertificateRequest previousCertificate.
             * @member {string} previousCertificate
             * @memberof spokewise.v1.CertificateRequest
             * @instance
             */
            CertificateRequest.prototype.previousCertificate = "";

            /**
             * Encodes the specified CertificateRequest message. Does not implicitly {@link spokewise.v1.CertificateRequest.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.CertificateRequest
             * @static
             * @param {spokewise.v1.CertificateRequest.$Properties} message CertificateRequest message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            CertificateRequest.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.cluster != null && $Object.hasOwnProperty.call(message, "cluster") && message.cluster !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.cluster);
                if (message.purpose != null && $Object.hasOwnProperty.call(message, "purpose") && message.purpose !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.purpose);
                if (message.publicKey != null && $Object.hasOwnProperty.call(message, "publicKey") && message.publicKey.length)
                    writer.uint32(/* id 3, wireType 2 =*/26).bytes(message.publicKey);
                if (message.identityKey != null && $Object.hasOwnProperty.call(message, "identityKey") && message.identityKey.length)
                    writer.uint32(/* id 4, wireType 2 =*/34).bytes(message.identityKey);
                if (message.signature != null && $Object.hasOwnProperty.call(message, "signature") && message.signature.length)
                    writer.uint32(/* id 5, wireType 2 =*/42).bytes(message.signature);
                if (message.previousCertificate != null && $Object.hasOwnProperty.call(message, "previousCertificate") && message.previousCertificate !== "")
                    writer.uint32(/* id 6, wireType 2 =*/50).string(message.previousCertificate);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a CertificateRequest message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.CertificateRequest
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.CertificateRequest & spokewise.v1.CertificateRequest.$Shape} CertificateRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            CertificateRequest.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.CertificateRequest();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.cluster = value;
                            else
                                delete message.cluster;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.purpose = value;
                            else
                                delete message.purpose;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.publicKey = value;
                            else
                                delete message.publicKey;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.identityKey = value;
                            else
                                delete message.identityKey;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.signature = value;
                            else
                                delete message.signature;
                            continue;
                        }
                    case 6: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.previousCertificate = value;
                            else
                                delete message.previousCertificate;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return CertificateRequest;
        })();

        v1.CertificateResponse = (function() {

            /**
             * Properties of a CertificateResponse.
             * @typedef {Object} spokewise.v1.CertificateResponse.$Properties
             * @property {string|null} [certificate] CertificateResponse certificate
             * @property {string|null} [ca] CertificateResponse ca
             * @property {number|null} [lifetimeMs] CertificateResponse lifetimeMs
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a CertificateResponse.
             * @memberof spokewise.v1
             * @interface ICertificateResponse
             * @augments spokewise.v1.CertificateResponse.$Properties
             * @deprecated Use spokewise.v1.CertificateResponse.$Properties instead.
             */

            /**
             * Shape of a CertificateResponse.
             * @typedef {spokewise.v1.CertificateResponse.$Properties} spokewise.v1.CertificateResponse.$Shape
             */

            /**
             * Constructs a new CertificateResponse.
             * @memberof spokewise.v1
             * @classdesc Represents a CertificateResponse.
             * @constructor
             * @param {spokewise.v1.CertificateResponse.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const CertificateResponse = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * CertificateResponse certificate.
             * @member {string} certificate
             * @memberof spokewise.v1.CertificateResponse
             * @instance
             */
            CertificateResponse.prototype.certificate = "";

            /**
             * CertificateResponse ca.
             * @member {string} ca
             * @memberof spokewise.v1.CertificateResponse
             * @instance
             */
            CertificateResponse.prototype.ca = "";

            /**
             * CertificateResponse lifetimeMs.
             * @member {number} lifetimeMs
             * @memberof spokewise.v1.CertificateResponse
             * @instance
             */
            CertificateResponse.prototype.lifetimeMs = 0;

            /**
             * Encodes the specified CertificateResponse message. Does not implicitly {@link spokewise.v1.CertificateResponse.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.CertificateResponse
             * @static
             * @param {spokewise.v1.CertificateResponse.$Properties} message CertificateResponse message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            CertificateResponse.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.certificate != null && $Object.hasOwnProperty.call(message, "certificate") && message.certificate !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.certificate);
                if (message.ca != null && $Object.hasOwnProperty.call(message, "ca") && message.ca !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.ca);
                if (message.lifetimeMs != null && $Object.hasOwnProperty.call(message, "lifetimeMs") && !$Object.is(message.lifetimeMs, 0))
                    writer.uint32(/* id 3, wireType 1 =*/25).double(message.lifetimeMs);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a CertificateResponse message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.CertificateResponse
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.CertificateResponse & spokewise.v1.CertificateResponse.$Shape} CertificateResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            CertificateResponse.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.CertificateResponse();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.certificate = value;
                            else
                                delete message.certificate;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.ca = value;
                            else
                                delete message.ca;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 1)
                                break;
                            if (!$Object.is(value = reader.double(), 0))
                                message.lifetimeMs = value;
                            else
                                delete message.lifetimeMs;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return CertificateResponse;
        })();

        v1.Cursor = (function() {

            /**
             * Properties of a Cursor.
             * @typedef {Object} spokewise.v1.Cursor.$Properties
             * @property {string|null} [epoch] Cursor epoch
             * @property {Object.<string,number>|null} [versions] Cursor versions
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Cursor.
             * @memberof spokewise.v1
             * @interface ICursor
             * @augments spokewise.v1.Cursor.$Properties
             * @deprecated Use spokewise.v1.Cursor.$Properties instead.
             */

            /**
             * Shape of a Cursor.
             * @typedef {spokewise.v1.Cursor.$Properties} spokewise.v1.Cursor.$Shape
             */

            /**
             * Constructs a new Cursor.
             * @memberof spokewise.v1
             * @classdesc Represents a Cursor.
             * @constructor
             * @param {spokewise.v1.Cursor.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Cursor = function (properties) {
                this.versions = {};
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Cursor epoch.
             * @member {string} epoch
             * @memberof spokewise.v1.Cursor
             * @instance
             */
            Cursor.prototype.epoch = "";

            /**
             * Cursor versions.
             * @member {Object.<string,number>} versions
             * @memberof spokewise.v1.Cursor
             * @instance
             */
            Cursor.prototype.versions = $util.emptyObject;

            /**
             * Encodes the specified Cursor message. Does not implicitly {@link spokewise.v1.Cursor.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Cursor
             * @static
             * @param {spokewise.v1.Cursor.$Properties} message Cursor message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Cursor.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.epoch != null && $Object.hasOwnProperty.call(message, "epoch") && message.epoch !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.epoch);
                if (message.versions != null && $Object.hasOwnProperty.call(message, "versions"))
                    for (let keys = $Object.keys(message.versions), i = 0; i < keys.length; ++i)
                        writer.uint32(/* id 2, wireType 2 =*/18).fork().uint32(/* id 1, wireType 2 =*/10).string(keys[i]).uint32(/* id 2, wireType 1 =*/17).double(message.versions[keys[i]]).ldelim();
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Cursor message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Cursor
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Cursor & spokewise.v1.Cursor.$Shape} Cursor
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Cursor.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, key, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Cursor();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.epoch = value;
                            else
                                delete message.epoch;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if (message.versions === $util.emptyObject)
                                message.versions = {};
                            let end2 = reader.size() + reader.pos;
                            if (end2 > reader.len)
                                throw $RangeError("index out of range");
                            reader.len = end2;
                            key = "";
                            value = 0;
                            while (reader.pos < end2) {
                                let tag2 = reader.tag();
                                wireType = tag2 & 7;
                                switch (tag2 >>>= 3) {
                                case 1:
                                    if (wireType !== 2)
                                        break;
                                    key = reader.stringVerify();
                                    continue;
                                case 2:
                                    if (wireType !== 1)
                                        break;
                                    value = reader.double();
                                    continue;
                                }
                                reader.skipType(wireType, _depth, tag2);
                            }
                            if (reader.pos !== end2)
                                throw $RangeError("index out of range");
                            reader.len = end;
                            if (key === "__proto__")
                                $util.makeProp(message.versions, key);
                            message.versions[key] = value;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Cursor;
        })();

        v1.Revision = (function() {

            /**
             * Properties of a Revision.
             * @typedef {Object} spokewise.v1.Revision.$Properties
             * @property {string|null} [uid] Revision uid
             * @property {number|null} [generation] Revision generation
             * @property {string|null} [payloadHash] Revision payloadHash
             * @property {string|null} [clusterHash] Revision clusterHash
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Revision.
             * @memberof spokewise.v1
             * @interface IRevision
             * @augments spokewise.v1.Revision.$Properties
             * @deprecated Use spokewise.v1.Revision.$Properties instead.
             */

            /**
             * Shape of a Revision.
             * @typedef {spokewise.v1.Revision.$Properties} spokewise.v1.Revision.$Shape
             */

            /**
             * Constructs a new Revision.
             * @memberof spokewise.v1
             * @classdesc Represents a Revision.
             * @constructor
             * @param {spokewise.v1.Revision.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Revision = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Revision uid.
             * @member {string} uid
             * @memberof spokewise.v1.Revision
             * @instance
             */
            Revision.prototype.uid = "";

            /**
             * Revision generation.
             * @member {number} generation
             * @memberof spokewise.v1.Revision
             * @instance
             */
            Revision.prototype.generation = 0;

            /**
             * Revision payloadHash.
             * @member {string} payloadHash
             * @memberof spokewise.v1.Revision
             * @instance
             */
            Revision.prototype.payloadHash = "";

            /**
             * Revision clusterHash.
             * @member {string} clusterHash
             * @memberof spokewise.v1.Revision
             * @instance
             */
            Revision.prototype.clusterHash = "";

            /**
             * Encodes the specified Revision message. Does not implicitly {@link spokewise.v1.Revision.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Revision
             * @static
             * @param {spokewise.v1.Revision.$Properties} message Revision message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Revision.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.uid != null && $Object.hasOwnProperty.call(message, "uid") && message.uid !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.uid);
                if (message.generation != null && $Object.hasOwnProperty.call(message, "generation") && !$Object.is(message.generation, 0))
                    writer.uint32(/* id 2, wireType 1 =*/17).double(message.generation);
                if (message.payloadHash != null && $Object.hasOwnProperty.call(message, "payloadHash") && message.payloadHash !== "")
                    writer.uint32(/* id 3, wireType 2 =*/26).string(message.payloadHash);
                if (message.clusterHash != null && $Object.hasOwnProperty.call(message, "clusterHash") && message.clusterHash !== "")
                    writer.uint32(/* id 4, wireType 2 =*/34).string(message.clusterHash);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Revision message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Revision
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Revision & spokewise.v1.Revision.$Shape} Revision
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Revision.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Revision();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.uid = value;
                            else
                                delete message.uid;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 1)
                                break;
                            if (!$Object.is(value = reader.double(), 0))
                                message.generation = value;
                            else
                                delete message.generation;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.payloadHash = value;
                            else
                                delete message.payloadHash;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.clusterHash = value;
                            else
                                delete message.clusterHash;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Revision;
        })();

        v1.AgentMessage = (function() {

            /**
             * Properties of an AgentMessage.
             * @typedef {Object} spokewise.v1.AgentMessage.$Properties
             * @property {spokewise.v1.Hello.$Properties|null} [hello] AgentMessage hello
             * @property {spokewise.v1.Report.$Properties|null} [report] AgentMessage report
             * @property {spokewise.v1.Removed.$Properties|null} [removed] AgentMessage removed
             * @property {boolean|null} [reconnecting] AgentMessage reconnecting
             * @property {spokewise.v1.Hold.$Properties|null} [hold] AgentMessage hold
             * @property {spokewise.v1.Previewed.$Properties|null} [previewed] AgentMessage previewed
             * @property {"hello"|"report"|"removed"|"reconnecting"|"hold"|"previewed"} [body] AgentMessage body
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of an AgentMessage.
             * @memberof spokewise.v1
             * @interface IAgentMessage
             * @augments spokewise.v1.AgentMessage.$Properties
             * @deprecated Use spokewise.v1.AgentMessage.$Properties instead.
             */

            /**
             * Narrowed shape of an AgentMessage.
             * @typedef {{
             *   hello?: spokewise.v1.Hello.$Shape|null;
             *   report?: spokewise.v1.Report.$Shape|null;
             *   removed?: spokewise.v1.Removed.$Shape|null;
             *   reconnecting?: boolean|null;
             *   hold?: spokewise.v1.Hold.$Shape|null;
             *   previewed?: spokewise.v1.Previewed.$Shape|null;
             *   $unknowns?: Array.<Uint8Array>;
             * } & (
             *   ({ body?: undefined; hello?: null; report?: null; removed?: null; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "hello"; hello: spokewise.v1.Hello.$Shape; report?: null; removed?: null; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "report"; hello?: null; report: spokewise.v1.Report.$Shape; removed?: null; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "removed"; hello?: null; report?: null; removed: spokewise.v1.Removed.$Shape; reconnecting?: null; hold?: null; previewed?: null }|{ body?: "reconnecting"; hello?: null; report?: null; removed?: null; reconnecting: boolean; hold?: null; previewed?: null }|{ body?: "hold"; hello?: null; report?: null; removed?: null; reconnecting?: null; hold: spokewise.v1.Hold.$Shape; previewed?: null }|{ body?: "previewed"; hello?: null; report?: null; removed?: null; reconnecting?: null; hold?: null; previewed: spokewise.v1.Previewed.$Shape })
             * )} spokewise.v1.AgentMessage.$Shape
             */

            /**
             * Constructs a new AgentMessage.
             * @memberof spokewise.v1
             * @classdesc Represents an AgentMessage.
             * @constructor
             * @param {spokewise.v1.AgentMessage.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const AgentMessage = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * AgentMessage hello.
             * @member {spokewise.v1.Hello.$Properties|null|undefined} hello
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            AgentMessage.prototype.hello = null;

            /**
             * AgentMessage report.
             * @member {spokewise.v1.Report.$Properties|null|undefined} report
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            AgentMessage.prototype.report = null;

            /**
             * AgentMessage removed.
             * @member {spokewise.v1.Removed.$Properties|null|undefined} removed
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            AgentMessage.prototype.removed = null;

            /**
             * AgentMessage reconnecting.
             * @member {boolean|null|undefined} reconnecting
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            AgentMessage.prototype.reconnecting = null;

            /**
             * AgentMessage hold.
             * @member {spokewise.v1.Hold.$Properties|null|undefined} hold
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            AgentMessage.prototype.hold = null;

            /**
             * AgentMessage previewed.
             * @member {spokewise.v1.Previewed.$Properties|null|undefined} previewed
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            AgentMessage.prototype.previewed = null;

            // OneOf field names bound to virtual getters and setters
            let $oneOfFields;

            /**
             * AgentMessage body.
             * @member {"hello"|"report"|"removed"|"reconnecting"|"hold"|"previewed"|undefined} body
             * @memberof spokewise.v1.AgentMessage
             * @instance
             */
            $Object.defineProperty(AgentMessage.prototype, "body", {
                get: $util.oneOfGetter($oneOfFields = ["hello", "report", "removed", "reconnecting", "hold", "previewed"]),
                set: $util.oneOfSetter($oneOfFields)
            });

            /**
             * Encodes the specified AgentMessage message. Does not implicitly {@link spokewise.v1.AgentMessage.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.AgentMessage
             * @static
             * @param {spokewise.v1.AgentMessage.$Properties} message AgentMessage message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            AgentMessage.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.hello != null && $Object.hasOwnProperty.call(message, "hello"))
                    $root.spokewise.v1.Hello.encode(message.hello, writer.uint32(/* id 1, wireType 2 =*/10).fork(), _depth + 1).ldelim();
                if (message.report != null && $Object.hasOwnProperty.call(message, "report"))
                    $root.spokewise.v1.Report.encode(message.report, writer.uint32(/* id 2, wireType 2 =*/18).fork(), _depth + 1).ldelim();
                if (message.removed != null && $Object.hasOwnProperty.call(message, "removed"))
                    $root.spokewise.v1.Removed.encode(message.removed, writer.uint32(/* id 3, wireType 2 =*/26).fork(), _depth + 1).ldelim();
                if (message.reconnecting != null && $Object.hasOwnProperty.call(message, "reconnecting"))
                    writer.uint32(/* id 4, wireType 0 =*/32).bool(message.reconnecting);
                if (message.hold != null && $Object.hasOwnProperty.call(message, "hold"))
                    $root.spokewise.v1.Hold.encode(message.hold, writer.uint32(/* id 5, wireType 2 =*/42).fork(), _depth + 1).ldelim();
                if (message.previewed != null && $Object.hasOwnProperty.call(message, "previewed"))
                    $root.spokewise.v1.Previewed.encode(message.previewed, writer.uint32(/* id 6, wireType 2 =*/50).fork(), _depth + 1).ldelim();
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes an AgentMessage message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.AgentMessage
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.AgentMessage & spokewise.v1.AgentMessage.$Shape} AgentMessage
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            AgentMessage.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.AgentMessage();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            message.hello = $root.spokewise.v1.Hello.decode(reader, reader.size(), $undefined, _depth + 1, message.hello);
                            message.body = "hello";
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            message.report = $root.spokewise.v1.Report.decode(reader, reader.size(), $undefined, _depth + 1, message.report);
                            message.body = "report";
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            message.removed = $root.spokewise.v1.Removed.decode(reader, reader.size(), $undefined, _depth + 1, message.removed);
                            message.body = "removed";
                            continue;
                        }
                    case 4: {
                            if (wireType !== 0)
                                break;
                            message.reconnecting = reader.bool();
                            message.body = "reconnecting";
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            message.hold = $root.spokewise.v1.Hold.decode(reader, reader.size(), $undefined, _depth + 1, message.hold);
                            message.body = "hold";
                            continue;
                        }
                    case 6: {
                            if (wireType !== 2)
                                break;
                            message.previewed = $root.spokewise.v1.Previewed.decode(reader, reader.size(), $undefined, _depth + 1, message.previewed);
                            message.body = "previewed";
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return AgentMessage;
        })();

        v1.Hello = (function() {

            /**
             * Properties of a Hello.
             * @typedef {Object} spokewise.v1.Hello.$Properties
             * @property {string|null} [agentVersion] Hello agentVersion
             * @property {string|null} [instance] Hello instance
             * @property {string|null} [clusterId] Hello clusterId
             * @property {string|null} [kubernetesVersion] Hello kubernetesVersion
             * @property {string|null} [platform] Hello platform
             * @property {number|null} [timeMs] Hello timeMs
             * @property {spokewise.v1.Cursor.$Properties|null} [cursor] Hello cursor
             * @property {Object.<string,spokewise.v1.Revision.$Properties>|null} [addons] Hello addons
             * @property {Array.<string>|null} [removing] Hello removing
             * @property {spokewise.v1.Hold.$Properties|null} [hold] Hello hold
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Hello.
             * @memberof spokewise.v1
             * @interface IHello
             * @augments spokewise.v1.Hello.$Properties
             * @deprecated Use spokewise.v1.Hello.$Properties instead.
             */

            /**
             * Shape of a Hello.
             * @typedef {spokewise.v1.Hello.$Properties} spokewise.v1.Hello.$Shape
             */

            /**
             * Constructs a new Hello.
             * @memberof spokewise.v1
             * @classdesc Represents a Hello.
             * @constructor
             * @param {spokewise.v1.Hello.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Hello = function (properties) {
                this.addons = {};
                this.removing = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Hello agentVersion.
             * @member {string} agentVersion
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.agentVersion = "";

            /**
             * Hello instance.
             * @member {string} instance
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.instance = "";

            /**
             * Hello clusterId.
             * @member {string} clusterId
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.clusterId = "";

            /**
             * Hello kubernetesVersion.
             * @member {string} kubernetesVersion
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.kubernetesVersion = "";

            /**
             * Hello platform.
             * @member {string} platform
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.platform = "";

            /**
             * Hello timeMs.
             * @member {number} timeMs
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.timeMs = 0;

            /**
             * Hello cursor.
             * @member {spokewise.v1.Cursor.$Properties|null|undefined} cursor
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.cursor = null;

            /**
             * Hello addons.
             * @member {Object.<string,spokewise.v1.Revision.$Properties>} addons
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.addons = $util.emptyObject;

            /**
             * Hello removing.
             * @member {Array.<string>} removing
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.removing = $util.emptyArray;

            /**
             * Hello hold.
             * @member {spokewise.v1.Hold.$Properties|null|undefined} hold
             * @memberof spokewise.v1.Hello
             * @instance
             */
            Hello.prototype.hold = null;

            /**
             * Encodes the specified Hello message. Does not implicitly {@link spokewise.v1.Hello.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Hello
             * @static
             * @param {spokewise.v1.Hello.$Properties} message Hello message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Hello.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.agentVersion != null && $Object.hasOwnProperty.call(message, "agentVersion") && message.agentVersion !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.agentVersion);
                if (message.instance != null && $Object.hasOwnProperty.call(message, "instance") && message.instance !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.instance);
                if (message.clusterId != null && $Object.hasOwnProperty.call(message, "clusterId") && message.clusterId !== "")
                    writer.uint32(/* id 3, wireType 2 =*/26).string(message.clusterId);
                if (message.kubernetesVersion != null && $Object.hasOwnProperty.call(message, "kubernetesVersion") && message.kubernetesVersion !== "")
                    writer.uint32(/* id 4, wireType 2 =*/34).string(message.kubernetesVersion);
                if (message.platform != null && $Object.hasOwnProperty.call(message, "platform") && message.platform !== "")
                    writer.uint32(/* id 5, wireType 2 =*/42).string(message.platform);
                if (message.timeMs != null && $Object.hasOwnProperty.call(message, "timeMs") && !$Object.is(message.timeMs, 0))
                    writer.uint32(/* id 6, wireType 1 =*/49).double(message.timeMs);
                if (message.cursor != null && $Object.hasOwnProperty.call(message, "cursor"))
                    $root.spokewise.v1.Cursor.encode(message.cursor, writer.uint32(/* id 7, wireType 2 =*/58).fork(), _depth + 1).ldelim();
                if (message.addons != null && $Object.hasOwnProperty.call(message, "addons"))
                    for (let keys = $Object.keys(message.addons), i = 0; i < keys.length; ++i) {
                        writer.uint32(/* id 8, wireType 2 =*/66).fork().uint32(/* id 1, wireType 2 =*/10).string(keys[i]);
                        $root.spokewise.v1.Revision.encode(message.addons[keys[i]], writer.uint32(/* id 2, wireType 2 =*/18).fork(), _depth + 1).ldelim().ldelim();
                    }
                if (message.removing != null && message.removing.length)
                    for (let i = 0; i < message.removing.length; ++i)
                        writer.uint32(/* id 9, wireType 2 =*/74).string(message.removing[i]);
                if (message.hold != null && $Object.hasOwnProperty.call(message, "hold"))
                    $root.spokewise.v1.Hold.encode(message.hold, writer.uint32(/* id 10, wireType 2 =*/82).fork(), _depth + 1).ldelim();
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Hello message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Hello
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Hello & spokewise.v1.Hello.$Shape} Hello
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Hello.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, key, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Hello();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.agentVersion = value;
                            else
                                delete message.agentVersion;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.instance = value;
                            else
                                delete message.instance;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.clusterId = value;
                            else
                                delete message.clusterId;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.kubernetesVersion = value;
                            else
                                delete message.kubernetesVersion;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.platform = value;
                            else
                                delete message.platform;
                            continue;
                        }
                    case 6: {
                            if (wireType !== 1)
                                break;
                            if (!$Object.is(value = reader.double(), 0))
                                message.timeMs = value;
                            else
                                delete message.timeMs;
                            continue;
                        }
                    case 7: {
                            if (wireType !== 2)
                                break;
                            message.cursor = $root.spokewise.v1.Cursor.decode(reader, reader.size(), $undefined, _depth + 1, message.cursor);
                            continue;
                        }
                    case 8: {
                            if (wireType !== 2)
                                break;
                            if (message.addons === $util.emptyObject)
                                message.addons = {};
                            let end2 = reader.size() + reader.pos;
                            if (end2 > reader.len)
                                throw $RangeError("index out of range");
                            reader.len = end2;
                            key = "";
                            value = null;
                            while (reader.pos < end2) {
                                let tag2 = reader.tag();
                                wireType = tag2 & 7;
                                switch (tag2 >>>= 3) {
                                case 1:
                                    if (wireType !== 2)
                                        break;
                                    key = reader.stringVerify();
                                    continue;
                                case 2:
                                    if (wireType !== 2)
                                        break;
                                    value = $root.spokewise.v1.Revision.decode(reader, reader.size(), $undefined, _depth + 1, value);
                                    continue;
                                }
                                reader.skipType(wireType, _depth, tag2);
                            }
                            if (reader.pos !== end2)
                                throw $RangeError("index out of range");
                            reader.len = end;
                            if (key === "__proto__")
                                $util.makeProp(message.addons, key);
                            message.addons[key] = value || new $root.spokewise.v1.Revision();
                            continue;
                        }
                    case 9: {
                            if (wireType !== 2)
                                break;
                            if (!(message.removing && message.removing.length))
                                message.removing = [];
                            message.removing.push(reader.stringVerify());
                            continue;
                        }
                    case 10: {
                            if (wireType !== 2)
                                break;
                            message.hold = $root.spokewise.v1.Hold.decode(reader, reader.size(), $undefined, _depth + 1, message.hold);
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Hello;
        })();

        v1.Hold = (function() {

            /**
             * Properties of a Hold.
             * @typedef {Object} spokewise.v1.Hold.$Properties
             * @property {boolean|null} [active] Hold active
             * @property {string|null} [reason] Hold reason
             * @property {string|null} [until] Hold until
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Hold.
             * @memberof spokewise.v1
             * @interface IHold
             * @augments spokewise.v1.Hold.$Properties
             * @deprecated Use spokewise.v1.Hold.$Properties instead.
             */

            /**
             * Shape of a Hold.
             * @typedef {spokewise.v1.Hold.$Properties} spokewise.v1.Hold.$Shape
             */

            /**
             * Constructs a new Hold.
             * @memberof spokewise.v1
             * @classdesc Represents a Hold.
             * @constructor
             * @param {spokewise.v1.Hold.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Hold = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Hold active.
             * @member {boolean} active
             * @memberof spokewise.v1.Hold
             * @instance
             */
            Hold.prototype.active = false;

            /**
             * Hold reason.
             * @member {string} reason
             * @memberof spokewise.v1.Hold
             * @instance
             */
            Hold.prototype.reason = "";

            /**
             * Hold until.
             * @member {string} until
             * @memberof spokewise.v1.Hold
             * @instance
             */
            Hold.prototype.until = "";

            /**
             * Encodes the specified Hold message. Does not implicitly {@link spokewise.v1.Hold.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Hold
             * @static
             * @param {spokewise.v1.Hold.$Properties} message Hold message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Hold.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.active != null && $Object.hasOwnProperty.call(message, "active") && message.active !== false)
                    writer.uint32(/* id 1, wireType 0 =*/8).bool(message.active);
                if (message.reason != null && $Object.hasOwnProperty.call(message, "reason") && message.reason !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.reason);
                if (message.until != null && $Object.hasOwnProperty.call(message, "until") && message.until !== "")
                    writer.uint32(/* id 3, wireType 2 =*/26).string(message.until);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Hold message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Hold
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Hold & spokewise.v1.Hold.$Shape} Hold
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Hold.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Hold();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.active = value;
                            else
                                delete message.active;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.reason = value;
                            else
                                delete message.reason;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.until = value;
                            else
                                delete message.until;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Hold;
        })();

        /**
         * Health enum.
         * @name spokewise.v1.Health
         * @enum {number}
         * @property {number} HEALTH_PROGRESSING=0 HEALTH_PROGRESSING value
         * @property {number} HEALTH_AVAILABLE=1 HEALTH_AVAILABLE value
         * @property {number} HEALTH_DEGRADED=2 HEALTH_DEGRADED value
         */
        v1.Health = (function() {
            const valuesById = $Object.create(null), values = $Object.create(valuesById);
            values[valuesById[0] = "HEALTH_PROGRESSING"] = 0;
            values[valuesById[1] = "HEALTH_AVAILABLE"] = 1;
            values[valuesById[2] = "HEALTH_DEGRADED"] = 2;
            return values;
        })();

        v1.Report = (function() {

            /**
             * Properties of a Report.
             * @typedef {Object} spokewise.v1.Report.$Properties
             * @property {string|null} [addon] Report addon
             * @property {spokewise.v1.Revision.$Properties|null} [revision] Report revision
             * @property {boolean|null} [applied] Report applied
             * @property {string|null} [appliedReason] Report appliedReason
             * @property {string|null} [appliedMessage] Report appliedMessage
             * @property {spokewise.v1.Health|null} [health] Report health
             * @property {string|null} [healthReason] Report healthReason
             * @property {string|null} [healthMessage] Report healthMessage
             * @property {number|null} [objectCount] Report objectCount
             * @property {number|null} [failureCount] Report failureCount
             * @property {Array.<spokewise.v1.Failure.$Properties>|null} [failures] Report failures
             * @property {string|null} [details] Report details
             * @property {Array.<spokewise.v1.ForeignField.$Properties>|null} [foreignFields] Report foreignFields
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Report.
             * @memberof spokewise.v1
             * @interface IReport
             * @augments spokewise.v1.Report.$Properties
             * @deprecated Use spokewise.v1.Report.$Properties instead.
             */

            /**
             * Shape of a Report.
             * @typedef {spokewise.v1.Report.$Properties} spokewise.v1.Report.$Shape
             */

            /**
             * Constructs a new Report.
             * @memberof spokewise.v1
             * @classdesc Represents a Report.
             * @constructor
             * @param {spokewise.v1.Report.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Report = function (properties) {
                this.failures = [];
                this.foreignFields = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Report addon.
             * @member {string} addon
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.addon = "";

            /**
             * Report revision.
             * @member {spokewise.v1.Revision.$Properties|null|undefined} revision
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.revision = null;

            /**
             * Report applied.
             * @member {boolean} applied
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.applied = false;

            /**
             * Report appliedReason.
             * @member {string} appliedReason
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.appliedReason = "";

            /**
             * Report appliedMessage.
             * @member {string} appliedMessage
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.appliedMessage = "";

            /**
             * Report health.
             * @member {spokewise.v1.Health} health
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.health = 0;

            /**
             * Report healthReason.
             * @member {string} healthReason
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.healthReason = "";

            /**
             * Report healthMessage.
             * @member {string} healthMessage
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.healthMessage = "";

            /**
             * Report objectCount.
             * @member {number} objectCount
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.objectCount = 0;

            /**
             * Report failureCount.
             * @member {number} failureCount
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.failureCount = 0;

            /**
             * Report failures.
             * @member {Array.<spokewise.v1.Failure.$Properties>} failures
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.failures = $util.emptyArray;

            /**
             * Report details.
             * @member {string} details
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.details = "";

            /**
             * Report foreignFields.
             * @member {Array.<spokewise.v1.ForeignField.$Properties>} foreignFields
             * @memberof spokewise.v1.Report
             * @instance
             */
            Report.prototype.foreignFields = $util.emptyArray;

            /**
             * Encodes the specified Report message. Does not implicitly {@link spokewise.v1.Report.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Report
             * @static
             * @param {spokewise.v1.Report.$Properties} message Report message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Report.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.addon != null && $Object.hasOwnProperty.call(message, "addon") && message.addon !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.addon);
                if (message.revision != null && $Object.hasOwnProperty.call(message, "revision"))
                    $root.spokewise.v1.Revision.encode(message.revision, writer.uint32(/* id 2, wireType 2 =*/18).fork(), _depth + 1).ldelim();
                if (message.applied != null && $Object.hasOwnProperty.call(message, "applied") && message.applied !== false)
                    writer.uint32(/* id 3, wireType 0 =*/24).bool(message.applied);
                if (message.appliedReason != null && $Object.hasOwnProperty.call(message, "appliedReason") && message.appliedReason !== "")
                    writer.uint32(/* id 4, wireType 2 =*/34).string(message.appliedReason);
                if (message.appliedMessage != null && $Object.hasOwnProperty.call(message, "appliedMessage") && message.appliedMessage !== "")
                    writer.uint32(/* id 5, wireType 2 =*/42).string(message.appliedMessage);
                if (message.health != null && $Object.hasOwnProperty.call(message, "health") && message.health !== 0)
                    writer.uint32(/* id 6, wireType 0 =*/48).int32(message.health);
                if (message.healthReason != null && $Object.hasOwnProperty.call(message, "healthReason") && message.healthReason !== "")
                    writer.uint32(/* id 7, wireType 2 =*/58).string(message.healthReason);
                if (message.healthMessage != null && $Object.hasOwnProperty.call(message, "healthMessage") && message.healthMessage !== "")
                    writer.uint32(/* id 8, wireType 2 =*/66).string(message.healthMessage);
                if (message.objectCount != null && $Object.hasOwnProperty.call(message, "objectCount") && message.objectCount !== 0)
                    writer.uint32(/* id 9, wireType 0 =*/72).uint32(message.objectCount);
                if (message.failureCount != null && $Object.hasOwnProperty.call(message, "failureCount") && message.failureCount !== 0)
                    writer.uint32(/* id 10, wireType 0 =*/80).uint32(message.failureCount);
                if (message.failures != null && message.failures.length)
                    for (let i = 0; i < message.failures.length; ++i)
                        $root.spokewise.v1.Failure.encode(message.failures[i], writer.uint32(/* id 11, wireType 2 =*/90).fork(), _depth + 1).ldelim();
                if (message.details != null && $Object.hasOwnProperty.call(message, "details") && message.details !== "")
                    writer.uint32(/* id 12, wireType 2 =*/98).string(message.details);
                if (message.foreignFields != null && message.foreignFields.length)
                    for (let i = 0; i < message.foreignFields.length; ++i)
                        $root.spokewise.v1.ForeignField.encode(message.foreignFields[i], writer.uint32(/* id 13, wireType 2 =*/106).fork(), _depth + 1).ldelim();
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Report message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Report
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Report & spokewise.v1.Report.$Shape} Report
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Report.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Report();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.addon = value;
                            else
                                delete message.addon;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            message.revision = $root.spokewise.v1.Revision.decode(reader, reader.size(), $undefined, _depth + 1, message.revision);
                            continue;
                        }
                    case 3: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.applied = value;
                            else
                                delete message.applied;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.appliedReason = value;
                            else
                                delete message.appliedReason;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.appliedMessage = value;
                            else
                                delete message.appliedMessage;
                            continue;
                        }
                    case 6: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.int32())
                                message.health = value;
                            else
                                delete message.health;
                            continue;
                        }
                    case 7: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.healthReason = value;
                            else
                                delete message.healthReason;
                            continue;
                        }
                    case 8: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.healthMessage = value;
                            else
                                delete message.healthMessage;
                            continue;
                        }
                    case 9: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.uint32())
                                message.objectCount = value;
                            else
                                delete message.objectCount;
                            continue;
                        }
                    case 10: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.uint32())
                                message.failureCount = value;
                            else
                                delete message.failureCount;
                            continue;
                        }
                    case 11: {
                            if (wireType !== 2)
                                break;
                            if (!(message.failures && message.failures.length))
                                message.failures = [];
                            message.failures.push($root.spokewise.v1.Failure.decode(reader, reader.size(), $undefined, _depth + 1));
                            continue;
                        }
                    case 12: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.details = value;
                            else
                                delete message.details;
                            continue;
                        }
                    case 13: {
                            if (wireType !== 2)
                                break;
                            if (!(message.foreignFields && message.foreignFields.length))
                                message.foreignFields = [];
                            message.foreignFields.push($root.spokewise.v1.ForeignField.decode(reader, reader.size(), $undefined, _depth + 1));
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Report;
        })();

        v1.ForeignField = (function() {

            /**
             * Properties of a ForeignField.
             * @typedef {Object} spokewise.v1.ForeignField.$Properties
             * @property {string|null} [object] ForeignField object
             * @property {string|null} [field] ForeignField field
             * @property {string|null} [manager] ForeignField manager
             * @property {boolean|null} [yielded] ForeignField yielded
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a ForeignField.
             * @memberof spokewise.v1
             * @interface IForeignField
             * @augments spokewise.v1.ForeignField.$Properties
             * @deprecated Use spokewise.v1.ForeignField.$Properties instead.
             */

            /**
             * Shape of a ForeignField.
             * @typedef {spokewise.v1.ForeignField.$Properties} spokewise.v1.ForeignField.$Shape
             */

            /**
             * Constructs a new ForeignField.
             * @memberof spokewise.v1
             * @classdesc Represents a ForeignField.
             * @constructor
             * @param {spokewise.v1.ForeignField.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const ForeignField = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * ForeignField object.
             * @member {string} object
             * @memberof spokewise.v1.ForeignField
             * @instance
             */
            ForeignField.prototype.object = "";

            /**
             * ForeignField field.
             * @member {string} field
             * @memberof spokewise.v1.ForeignField
             * @instance
             */
            ForeignField.prototype.field = "";

            /**
             * ForeignField manager.
             * @member {string} manager
             * @memberof spokewise.v1.ForeignField
             * @instance
             */
            ForeignField.prototype.manager = "";

            /**
             * ForeignField yielded.
             * @member {boolean} yielded
             * @memberof spokewise.v1.ForeignField
             * @instance
             */
            ForeignField.prototype.yielded = false;

            /**
             * Encodes the specified ForeignField message. Does not implicitly {@link spokewise.v1.ForeignField.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.ForeignField
             * @static
             * @param {spokewise.v1.ForeignField.$Properties} message ForeignField message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            ForeignField.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.object != null && $Object.hasOwnProperty.call(message, "object") && message.object !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.object);
                if (message.field != null && $Object.hasOwnProperty.call(message, "field") && message.field !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.field);
                if (message.manager != null && $Object.hasOwnProperty.call(message, "manager") && message.manager !== "")
                    writer.uint32(/* id 3, wireType 2 =*/26).string(message.manager);
                if (message.yielded != null && $Object.hasOwnProperty.call(message, "yielded") && message.yielded !== false)
                    writer.uint32(/* id 4, wireType 0 =*/32).bool(message.yielded);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a ForeignField message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.ForeignField
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.ForeignField & spokewise.v1.ForeignField.$Shape} ForeignField
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            ForeignField.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.ForeignField();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.object = value;
                            else
                                delete message.object;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.field = value;
                            else
                                delete message.field;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.manager = value;
                            else
                                delete message.manager;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.yielded = value;
                            else
                                delete message.yielded;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return ForeignField;
        })();

        v1.Failure = (function() {

            /**
             * Properties of a Failure.
             * @typedef {Object} spokewise.v1.Failure.$Properties
             * @property {string|null} [object] Failure object
             * @property {string|null} [message] Failure message
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Failure.
             * @memberof spokewise.v1
             * @interface IFailure
             * @augments spokewise.v1.Failure.$Properties
             * @deprecated Use spokewise.v1.Failure.$Properties instead.
             */

            /**
             * Shape of a Failure.
             * @typedef {spokewise.v1.Failure.$Properties} spokewise.v1.Failure.$Shape
             */

            /**
             * Constructs a new Failure.
             * @memberof spokewise.v1
             * @classdesc Represents a Failure.
             * @constructor
             * @param {spokewise.v1.Failure.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Failure = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Failure object.
             * @member {string} object
             * @memberof spokewise.v1.Failure
             * @instance
             */
            Failure.prototype.object = "";

            /**
             * Failure message.
             * @member {string} message
             * @memberof spokewise.v1.Failure
             * @instance
             */
            Failure.prototype.message = "";

            /**
             * Encodes the specified Failure message. Does not implicitly {@link spokewise.v1.Failure.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Failure
             * @static
             * @param {spokewise.v1.Failure.$Properties} message Failure message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Failure.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.object != null && $Object.hasOwnProperty.call(message, "object") && message.object !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.object);
                if (message.message != null && $Object.hasOwnProperty.call(message, "message") && message.message !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.message);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Failure message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Failure
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Failure & spokewise.v1.Failure.$Shape} Failure
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Failure.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Failure();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.object = value;
                            else
                                delete message.object;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.message = value;
                            else
                                delete message.message;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Failure;
        })();

        v1.Removed = (function() {

            /**
             * Properties of a Removed.
             * @typedef {Object} spokewise.v1.Removed.$Properties
             * @property {string|null} [addon] Removed addon
             * @property {string|null} [order] Removed order
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Removed.
             * @memberof spokewise.v1
             * @interface IRemoved
             * @augments spokewise.v1.Removed.$Properties
             * @deprecated Use spokewise.v1.Removed.$Properties instead.
             */

            /**
             * Shape of a Removed.
             * @typedef {spokewise.v1.Removed.$Properties} spokewise.v1.Removed.$Shape
             */

            /**
             * Constructs a new Removed.
             * @memberof spokewise.v1
             * @classdesc Represents a Removed.
             * @constructor
             * @param {spokewise.v1.Removed.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Removed = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Removed addon.
             * @member {string} addon
             * @memberof spokewise.v1.Removed
             * @instance
             */
            Removed.prototype.addon = "";

            /**
             * Removed order.
             * @member {string} order
             * @memberof spokewise.v1.Removed
             * @instance
             */
            Removed.prototype.order = "";

            /**
             * Encodes the specified Removed message. Does not implicitly {@link spokewise.v1.Removed.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Removed
             * @static
             * @param {spokewise.v1.Removed.$Properties} message Removed message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Removed.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.addon != null && $Object.hasOwnProperty.call(message, "addon") && message.addon !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.addon);
                if (message.order != null && $Object.hasOwnProperty.call(message, "order") && message.order !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.order);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Removed message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Removed
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Removed & spokewise.v1.Removed.$Shape} Removed
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Removed.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Removed();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.addon = value;
                            else
                                delete message.addon;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.order = value;
                            else
                                delete message.order;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Removed;
        })();

        v1.HubMessage = (function() {

            /**
             * Properties of a HubMessage.
             * @typedef {Object} spokewise.v1.HubMessage.$Properties
             * @property {spokewise.v1.Welcome.$Properties|null} [welcome] HubMessage welcome
             * @property {spokewise.v1.Desired.$Properties|null} [desired] HubMessage desired
             * @property {spokewise.v1.Remove.$Properties|null} [remove] HubMessage remove
             * @property {spokewise.v1.Preview.$Properties|null} [preview] HubMessage preview
             * @property {Uint8Array|null} [part] HubMessage part
             * @property {spokewise.v1.Expected.$Properties|null} [expected] HubMessage expected
             * @property {spokewise.v1.Cursor.$Properties|null} [cursor] HubMessage cursor
             * @property {"welcome"|"desired"|"remove"|"preview"|"part"|"expected"} [body] HubMessage body
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a HubMessage.
             * @memberof spokewise.v1
             * @interface IHubMessage
             * @augments spokewise.v1.HubMessage.$Properties
             * @deprecated Use spokewise.v1.HubMessage.$Properties instead.
             */

            /**
             * Narrowed shape of a HubMessage.
             * @typedef {{
             *   welcome?: spokewise.v1.Welcome.$Shape|null;
             *   desired?: spokewise.v1.Desired.$Shape|null;
             *   remove?: spokewise.v1.Remove.$Shape|null;
             *   preview?: spokewise.v1.Preview.$Shape|null;
             *   part?: Uint8Array|null;
             *   expected?: spokewise.v1.Expected.$Shape|null;
             *   cursor?: spokewise.v1.Cursor.$Shape|null;
             *   $unknowns?: Array.<Uint8Array>;
             * } & (
             *   ({ body?: undefined; welcome?: null; desired?: null; remove?: null; preview?: null; part?: null; expected?: null }|{ body?: "welcome"; welcome: spokewise.v1.Welcome.$Shape; desired?: null; remove?: null; preview?: null; part?: null; expected?: null }|{ body?: "desired"; welcome?: null; desired: spokewise.v1.Desired.$Shape; remove?: null; preview?: null; part?: null; expected?: null }|{ body?: "remove"; welcome?: null; desired?: null; remove: spokewise.v1.Remove.$Shape; preview?: null; part?: null; expected?: null }|{ body?: "preview"; welcome?: null; desired?: null; remove?: null; preview: spokewise.v1.Preview.$Shape; part?: null; expected?: null }|{ body?: "part"; welcome?: null; desired?: null; remove?: null; preview?: null; part: Uint8Array; expected?: null }|{ body?: "expected"; welcome?: null; desired?: null; remove?: null; preview?: null; part?: null; expected: spokewise.v1.Expected.$Shape })
             * )} spokewise.v1.HubMessage.$Shape
             */

            /**
             * Constructs a new HubMessage.
             * @memberof spokewise.v1
             * @classdesc Represents a HubMessage.
             * @constructor
             * @param {spokewise.v1.HubMessage.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const HubMessage = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * HubMessage welcome.
             * @member {spokewise.v1.Welcome.$Properties|null|undefined} welcome
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.welcome = null;

            /**
             * HubMessage desired.
             * @member {spokewise.v1.Desired.$Properties|null|undefined} desired
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.desired = null;

            /**
             * HubMessage remove.
             * @member {spokewise.v1.Remove.$Properties|null|undefined} remove
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.remove = null;

            /**
             * HubMessage preview.
             * @member {spokewise.v1.Preview.$Properties|null|undefined} preview
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.preview = null;

            /**
             * HubMessage part.
             * @member {Uint8Array|null|undefined} part
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.part = null;

            /**
             * HubMessage expected.
             * @member {spokewise.v1.Expected.$Properties|null|undefined} expected
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.expected = null;

            /**
             * HubMessage cursor.
             * @member {spokewise.v1.Cursor.$Properties|null|undefined} cursor
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            HubMessage.prototype.cursor = null;

            // OneOf field names bound to virtual getters and setters
            let $oneOfFields;

            /**
             * HubMessage body.
             * @member {"welcome"|"desired"|"remove"|"preview"|"part"|"expected"|undefined} body
             * @memberof spokewise.v1.HubMessage
             * @instance
             */
            $Object.defineProperty(HubMessage.prototype, "body", {
                get: $util.oneOfGetter($oneOfFields = ["welcome", "desired", "remove", "preview", "part", "expected"]),
                set: $util.oneOfSetter($oneOfFields)
            });

            /**
             * Encodes the specified HubMessage message. Does not implicitly {@link spokewise.v1.HubMessage.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.HubMessage
             * @static
             * @param {spokewise.v1.HubMessage.$Properties} message HubMessage message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            HubMessage.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.welcome != null && $Object.hasOwnProperty.call(message, "welcome"))
                    $root.spokewise.v1.Welcome.encode(message.welcome, writer.uint32(/* id 1, wireType 2 =*/10).fork(), _depth + 1).ldelim();
                if (message.desired != null && $Object.hasOwnProperty.call(message, "desired"))
                    $root.spokewise.v1.Desired.encode(message.desired, writer.uint32(/* id 2, wireType 2 =*/18).fork(), _depth + 1).ldelim();
                if (message.remove != null && $Object.hasOwnProperty.call(message, "remove"))
                    $root.spokewise.v1.Remove.encode(message.remove, writer.uint32(/* id 3, wireType 2 =*/26).fork(), _depth + 1).ldelim();
                if (message.cursor != null && $Object.hasOwnProperty.call(message, "cursor"))
                    $root.spokewise.v1.Cursor.encode(message.cursor, writer.uint32(/* id 4, wireType 2 =*/34).fork(), _depth + 1).ldelim();
                if (message.preview != null && $Object.hasOwnProperty.call(message, "preview"))
                    $root.spokewise.v1.Preview.encode(message.preview, writer.uint32(/* id 5, wireType 2 =*/42).fork(), _depth + 1).ldelim();
                if (message.part != null && $Object.hasOwnProperty.call(message, "part"))
                    writer.uint32(/* id 6, wireType 2 =*/50).bytes(message.part);
                if (message.expected != null && $Object.hasOwnProperty.call(message, "expected"))
                    $root.spokewise.v1.Expected.encode(message.expected, writer.uint32(/* id 7, wireType 2 =*/58).fork(), _depth + 1).ldelim();
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a HubMessage message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.HubMessage
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.HubMessage & spokewise.v1.HubMessage.$Shape} HubMessage
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            HubMessage.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.HubMessage();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            message.welcome = $root.spokewise.v1.Welcome.decode(reader, reader.size(), $undefined, _depth + 1, message.welcome);
                            message.body = "welcome";
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            message.desired = $root.spokewise.v1.Desired.decode(reader, reader.size(), $undefined, _depth + 1, message.desired);
                            message.body = "desired";
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            message.remove = $root.spokewise.v1.Remove.decode(reader, reader.size(), $undefined, _depth + 1, message.remove);
                            message.body = "remove";
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            message.preview = $root.spokewise.v1.Preview.decode(reader, reader.size(), $undefined, _depth + 1, message.preview);
                            message.body = "preview";
                            continue;
                        }
                    case 6: {
                            if (wireType !== 2)
                                break;
                            message.part = reader.bytes();
                            message.body = "part";
                            continue;
                        }
                    case 7: {
                            if (wireType !== 2)
                                break;
                            message.expected = $root.spokewise.v1.Expected.decode(reader, reader.size(), $undefined, _depth + 1, message.expected);
                            message.body = "expected";
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            message.cursor = $root.spokewise.v1.Cursor.decode(reader, reader.size(), $undefined, _depth + 1, message.cursor);
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return HubMessage;
        })();

        v1.Welcome = (function() {

            /**
             * Properties of a Welcome.
             * @typedef {Object} spokewise.v1.Welcome.$Properties
             * @property {string|null} [ca] Welcome ca
             * @property {Array.<string>|null} [addresses] Welcome addresses
             * @property {boolean|null} [resetCursor] Welcome resetCursor
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Welcome.
             * @memberof spokewise.v1
             * @interface IWelcome
             * @augments spokewise.v1.Welcome.$Properties
             * @deprecated Use spokewise.v1.Welcome.$Properties instead.
             */

            /**
             * Shape of a Welcome.
             * @typedef {spokewise.v1.Welcome.$Properties} spokewise.v1.Welcome.$Shape
             */

            /**
             * Constructs a new Welcome.
             * @memberof spokewise.v1
             * @classdesc Represents a Welcome.
             * @constructor
             * @param {spokewise.v1.Welcome.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Welcome = function (properties) {
                this.addresses = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Welcome ca.
             * @member {string} ca
             * @memberof spokewise.v1.Welcome
             * @instance
             */
            Welcome.prototype.ca = "";

            /**
             * Welcome addresses.
             * @member {Array.<string>} addresses
             * @memberof spokewise.v1.Welcome
             * @instance
             */
            Welcome.prototype.addresses = $util.emptyArray;

            /**
             * Welcome resetCursor.
             * @member {boolean} resetCursor
             * @memberof spokewise.v1.Welcome
             * @instance
             */
            Welcome.prototype.resetCursor = false;

            /**
             * Encodes the specified Welcome message. Does not implicitly {@link spokewise.v1.Welcome.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Welcome
             * @static
             * @param {spokewise.v1.Welcome.$Properties} message Welcome message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Welcome.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.ca != null && $Object.hasOwnProperty.call(message, "ca") && message.ca !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.ca);
                if (message.addresses != null && message.addresses.length)
                    for (let i = 0; i < message.addresses.length; ++i)
                        writer.uint32(/* id 2, wireType 2 =*/18).string(message.addresses[i]);
                if (message.resetCursor != null && $Object.hasOwnProperty.call(message, "resetCursor") && message.resetCursor !== false)
                    writer.uint32(/* id 3, wireType 0 =*/24).bool(message.resetCursor);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Welcome message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Welcome
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Welcome & spokewise.v1.Welcome.$Shape} Welcome
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Welcome.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Welcome();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.ca = value;
                            else
                                delete message.ca;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if (!(message.addresses && message.addresses.length))
                                message.addresses = [];
                            message.addresses.push(reader.stringVerify());
                            continue;
                        }
                    case 3: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.resetCursor = value;
                            else
                                delete message.resetCursor;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Welcome;
        })();

        v1.Desired = (function() {

            /**
             * Properties of a Desired.
             * @typedef {Object} spokewise.v1.Desired.$Properties
             * @property {string|null} [addon] Desired addon
             * @property {spokewise.v1.Revision.$Properties|null} [revision] Desired revision
             * @property {Uint8Array|null} [payload] Desired payload
             * @property {string|null} [cluster] Desired cluster
             * @property {boolean|null} [confirmed] Desired confirmed
             * @property {boolean|null} [wasInstalled] Desired wasInstalled
             * @property {Array.<string>|null} [orphanedUids] Desired orphanedUids
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Desired.
             * @memberof spokewise.v1
             * @interface IDesired
             * @augments spokewise.v1.Desired.$Properties
             * @deprecated Use spokewise.v1.Desired.$Properties instead.
             */

            /**
             * Shape of a Desired.
             * @typedef {spokewise.v1.Desired.$Properties} spokewise.v1.Desired.$Shape
             */

            /**
             * Constructs a new Desired.
             * @memberof spokewise.v1
             * @classdesc Represents a Desired.
             * @constructor
             * @param {spokewise.v1.Desired.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Desired = function (properties) {
                this.orphanedUids = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Desired addon.
             * @member {string} addon
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.addon = "";

            /**
             * Desired revision.
             * @member {spokewise.v1.Revision.$Properties|null|undefined} revision
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.revision = null;

            /**
             * Desired payload.
             * @member {Uint8Array} payload
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.payload = $util.newBuffer([]);

            /**
             * Desired cluster.
             * @member {string} cluster
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.cluster = "";

            /**
             * Desired confirmed.
             * @member {boolean} confirmed
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.confirmed = false;

            /**
             * Desired wasInstalled.
             * @member {boolean} wasInstalled
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.wasInstalled = false;

            /**
             * Desired orphanedUids.
             * @member {Array.<string>} orphanedUids
             * @memberof spokewise.v1.Desired
             * @instance
             */
            Desired.prototype.orphanedUids = $util.emptyArray;

            /**
             * Encodes the specified Desired message. Does not implicitly {@link spokewise.v1.Desired.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Desired
             * @static
             * @param {spokewise.v1.Desired.$Properties} message Desired message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Desired.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.addon != null && $Object.hasOwnProperty.call(message, "addon") && message.addon !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.addon);
                if (message.revision != null && $Object.hasOwnProperty.call(message, "revision"))
                    $root.spokewise.v1.Revision.encode(message.revision, writer.uint32(/* id 2, wireType 2 =*/18).fork(), _depth + 1).ldelim();
                if (message.payload != null && $Object.hasOwnProperty.call(message, "payload") && message.payload.length)
                    writer.uint32(/* id 3, wireType 2 =*/26).bytes(message.payload);
                if (message.cluster != null && $Object.hasOwnProperty.call(message, "cluster") && message.cluster !== "")
                    writer.uint32(/* id 4, wireType 2 =*/34).string(message.cluster);
                if (message.confirmed != null && $Object.hasOwnProperty.call(message, "confirmed") && message.confirmed !== false)
                    writer.uint32(/* id 5, wireType 0 =*/40).bool(message.confirmed);
                if (message.wasInstalled != null && $Object.hasOwnProperty.call(message, "wasInstalled") && message.wasInstalled !== false)
                    writer.uint32(/* id 6, wireType 0 =*/48).bool(message.wasInstalled);
                if (message.orphanedUids != null && message.orphanedUids.length)
                    for (let i = 0; i < message.orphanedUids.length; ++i)
                        writer.uint32(/* id 7, wireType 2 =*/58).string(message.orphanedUids[i]);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Desired message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Desired
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Desired & spokewise.v1.Desired.$Shape} Desired
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Desired.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Desired();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.addon = value;
                            else
                                delete message.addon;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            message.revision = $root.spokewise.v1.Revision.decode(reader, reader.size(), $undefined, _depth + 1, message.revision);
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.payload = value;
                            else
                                delete message.payload;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.cluster = value;
                            else
                                delete message.cluster;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.confirmed = value;
                            else
                                delete message.confirmed;
                            continue;
                        }
                    case 6: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.wasInstalled = value;
                            else
                                delete message.wasInstalled;
                            continue;
                        }
                    case 7: {
                            if (wireType !== 2)
                                break;
                            if (!(message.orphanedUids && message.orphanedUids.length))
                                message.orphanedUids = [];
                            message.orphanedUids.push(reader.stringVerify());
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Desired;
        })();

        v1.Expected = (function() {

            /**
             * Properties of an Expected.
             * @typedef {Object} spokewise.v1.Expected.$Properties
             * @property {Array.<string>|null} [addons] Expected addons
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of an Expected.
             * @memberof spokewise.v1
             * @interface IExpected
             * @augments spokewise.v1.Expected.$Properties
             * @deprecated Use spokewise.v1.Expected.$Properties instead.
             */

            /**
             * Shape of an Expected.
             * @typedef {spokewise.v1.Expected.$Properties} spokewise.v1.Expected.$Shape
             */

            /**
             * Constructs a new Expected.
             * @memberof spokewise.v1
             * @classdesc Represents an Expected.
             * @constructor
             * @param {spokewise.v1.Expected.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Expected = function (properties) {
                this.addons = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Expected addons.
             * @member {Array.<string>} addons
             * @memberof spokewise.v1.Expected
             * @instance
             */
            Expected.prototype.addons = $util.emptyArray;

            /**
             * Encodes the specified Expected message. Does not implicitly {@link spokewise.v1.Expected.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Expected
             * @static
             * @param {spokewise.v1.Expected.$Properties} message Expected message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Expected.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.addons != null && message.addons.length)
                    for (let i = 0; i < message.addons.length; ++i)
                        writer.uint32(/* id 1, wireType 2 =*/10).string(message.addons[i]);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes an Expected message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Expected
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Expected & spokewise.v1.Expected.$Shape} Expected
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Expected.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Expected();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if (!(message.addons && message.addons.length))
                                message.addons = [];
                            message.addons.push(reader.stringVerify());
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Expected;
        })();

        v1.Remove = (function() {

            /**
             * Properties of a Remove.
             * @typedef {Object} spokewise.v1.Remove.$Properties
             * @property {string|null} [addon] Remove addon
             * @property {string|null} [order] Remove order
             * @property {Array.<string>|null} [uids] Remove uids
             * @property {string|null} [deletionPolicy] Remove deletionPolicy
             * @property {boolean|null} [wasInstalled] Remove wasInstalled
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Remove.
             * @memberof spokewise.v1
             * @interface IRemove
             * @augments spokewise.v1.Remove.$Properties
             * @deprecated Use spokewise.v1.Remove.$Properties instead.
             */

            /**
             * Shape of a Remove.
             * @typedef {spokewise.v1.Remove.$Properties} spokewise.v1.Remove.$Shape
             */

            /**
             * Constructs a new Remove.
             * @memberof spokewise.v1
             * @classdesc Represents a Remove.
             * @constructor
             * @param {spokewise.v1.Remove.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Remove = function (properties) {
                this.uids = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Remove addon.
             * @member {string} addon
             * @memberof spokewise.v1.Remove
             * @instance
             */
            Remove.prototype.addon = "";

            /**
             * Remove order.
             * @member {string} order
             * @memberof spokewise.v1.Remove
             * @instance
             */
            Remove.prototype.order = "";

            /**
             * Remove uids.
             * @member {Array.<string>} uids
             * @memberof spokewise.v1.Remove
             * @instance
             */
            Remove.prototype.uids = $util.emptyArray;

            /**
             * Remove deletionPolicy.
             * @member {string} deletionPolicy
             * @memberof spokewise.v1.Remove
             * @instance
             */
            Remove.prototype.deletionPolicy = "";

            /**
             * Remove wasInstalled.
             * @member {boolean} wasInstalled
             * @memberof spokewise.v1.Remove
             * @instance
             */
            Remove.prototype.wasInstalled = false;

            /**
             * Encodes the specified Remove message. Does not implicitly {@link spokewise.v1.Remove.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Remove
             * @static
             * @param {spokewise.v1.Remove.$Properties} message Remove message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Remove.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.addon != null && $Object.hasOwnProperty.call(message, "addon") && message.addon !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.addon);
                if (message.order != null && $Object.hasOwnProperty.call(message, "order") && message.order !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.order);
                if (message.uids != null && message.uids.length)
                    for (let i = 0; i < message.uids.length; ++i)
                        writer.uint32(/* id 3, wireType 2 =*/26).string(message.uids[i]);
                if (message.deletionPolicy != null && $Object.hasOwnProperty.call(message, "deletionPolicy") && message.deletionPolicy !== "")
                    writer.uint32(/* id 4, wireType 2 =*/34).string(message.deletionPolicy);
                if (message.wasInstalled != null && $Object.hasOwnProperty.call(message, "wasInstalled") && message.wasInstalled !== false)
                    writer.uint32(/* id 5, wireType 0 =*/40).bool(message.wasInstalled);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Remove message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Remove
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Remove & spokewise.v1.Remove.$Shape} Remove
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Remove.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Remove();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.addon = value;
                            else
                                delete message.addon;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.order = value;
                            else
                                delete message.order;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if (!(message.uids && message.uids.length))
                                message.uids = [];
                            message.uids.push(reader.stringVerify());
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.deletionPolicy = value;
                            else
                                delete message.deletionPolicy;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.bool())
                                message.wasInstalled = value;
                            else
                                delete message.wasInstalled;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Remove;
        })();

        v1.Preview = (function() {

            /**
             * Properties of a Preview.
             * @typedef {Object} spokewise.v1.Preview.$Properties
             * @property {string|null} [id] Preview id
             * @property {string|null} [addon] Preview addon
             * @property {Uint8Array|null} [payload] Preview payload
             * @property {string|null} [cluster] Preview cluster
             * @property {string|null} [deletionPolicy] Preview deletionPolicy
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Preview.
             * @memberof spokewise.v1
             * @interface IPreview
             * @augments spokewise.v1.Preview.$Properties
             * @deprecated Use spokewise.v1.Preview.$Properties instead.
             */

            /**
             * Shape of a Preview.
             * @typedef {spokewise.v1.Preview.$Properties} spokewise.v1.Preview.$Shape
             */

            /**
             * Constructs a new Preview.
             * @memberof spokewise.v1
             * @classdesc Represents a Preview.
             * @constructor
             * @param {spokewise.v1.Preview.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Preview = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Preview id.
             * @member {string} id
             * @memberof spokewise.v1.Preview
             * @instance
             */
            Preview.prototype.id = "";

            /**
             * Preview addon.
             * @member {string} addon
             * @memberof spokewise.v1.Preview
             * @instance
             */
            Preview.prototype.addon = "";

            /**
             * Preview payload.
             * @member {Uint8Array} payload
             * @memberof spokewise.v1.Preview
             * @instance
             */
            Preview.prototype.payload = $util.newBuffer([]);

            /**
             * Preview cluster.
             * @member {string} cluster
             * @memberof spokewise.v1.Preview
             * @instance
             */
            Preview.prototype.cluster = "";

            /**
             * Preview deletionPolicy.
             * @member {string} deletionPolicy
             * @memberof spokewise.v1.Preview
             * @instance
             */
            Preview.prototype.deletionPolicy = "";

            /**
             * Encodes the specified Preview message. Does not implicitly {@link spokewise.v1.Preview.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Preview
             * @static
             * @param {spokewise.v1.Preview.$Properties} message Preview message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Preview.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.id != null && $Object.hasOwnProperty.call(message, "id") && message.id !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.id);
                if (message.addon != null && $Object.hasOwnProperty.call(message, "addon") && message.addon !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.addon);
                if (message.payload != null && $Object.hasOwnProperty.call(message, "payload") && message.payload.length)
                    writer.uint32(/* id 3, wireType 2 =*/26).bytes(message.payload);
                if (message.cluster != null && $Object.hasOwnProperty.call(message, "cluster") && message.cluster !== "")
                    writer.uint32(/* id 4, wireType 2 =*/34).string(message.cluster);
                if (message.deletionPolicy != null && $Object.hasOwnProperty.call(message, "deletionPolicy") && message.deletionPolicy !== "")
                    writer.uint32(/* id 5, wireType 2 =*/42).string(message.deletionPolicy);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Preview message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Preview
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Preview & spokewise.v1.Preview.$Shape} Preview
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Preview.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Preview();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.id = value;
                            else
                                delete message.id;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.addon = value;
                            else
                                delete message.addon;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.payload = value;
                            else
                                delete message.payload;
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.cluster = value;
                            else
                                delete message.cluster;
                            continue;
                        }
                    case 5: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.deletionPolicy = value;
                            else
                                delete message.deletionPolicy;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Preview;
        })();

        v1.Previewed = (function() {

            /**
             * Properties of a Previewed.
             * @typedef {Object} spokewise.v1.Previewed.$Properties
             * @property {string|null} [id] Previewed id
             * @property {string|null} [diff] Previewed diff
             * @property {Array.<string>|null} [errors] Previewed errors
             * @property {Array.<string>|null} [notes] Previewed notes
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a Previewed.
             * @memberof spokewise.v1
             * @interface IPreviewed
             * @augments spokewise.v1.Previewed.$Properties
             * @deprecated Use spokewise.v1.Previewed.$Properties instead.
             */

            /**
             * Shape of a Previewed.
             * @typedef {spokewise.v1.Previewed.$Properties} spokewise.v1.Previewed.$Shape
             */

            /**
             * Constructs a new Previewed.
             * @memberof spokewise.v1
             * @classdesc Represents a Previewed.
             * @constructor
             * @param {spokewise.v1.Previewed.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const Previewed = function (properties) {
                this.errors = [];
                this.notes = [];
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * Previewed id.
             * @member {string} id
             * @memberof spokewise.v1.Previewed
             * @instance
             */
            Previewed.prototype.id = "";

            /**
             * Previewed diff.
             * @member {string} diff
             * @memberof spokewise.v1.Previewed
             * @instance
             */
            Previewed.prototype.diff = "";

            /**
             * Previewed errors.
             * @member {Array.<string>} errors
             * @memberof spokewise.v1.Previewed
             * @instance
             */
            Previewed.prototype.errors = $util.emptyArray;

            /**
             * Previewed notes.
             * @member {Array.<string>} notes
             * @memberof spokewise.v1.Previewed
             * @instance
             */
            Previewed.prototype.notes = $util.emptyArray;

            /**
             * Encodes the specified Previewed message. Does not implicitly {@link spokewise.v1.Previewed.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.Previewed
             * @static
             * @param {spokewise.v1.Previewed.$Properties} message Previewed message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            Previewed.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.id != null && $Object.hasOwnProperty.call(message, "id") && message.id !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.id);
                if (message.diff != null && $Object.hasOwnProperty.call(message, "diff") && message.diff !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.diff);
                if (message.errors != null && message.errors.length)
                    for (let i = 0; i < message.errors.length; ++i)
                        writer.uint32(/* id 3, wireType 2 =*/26).string(message.errors[i]);
                if (message.notes != null && message.notes.length)
                    for (let i = 0; i < message.notes.length; ++i)
                        writer.uint32(/* id 4, wireType 2 =*/34).string(message.notes[i]);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a Previewed message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.Previewed
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.Previewed & spokewise.v1.Previewed.$Shape} Previewed
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            Previewed.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.Previewed();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.id = value;
                            else
                                delete message.id;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.diff = value;
                            else
                                delete message.diff;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 2)
                                break;
                            if (!(message.errors && message.errors.length))
                                message.errors = [];
                            message.errors.push(reader.stringVerify());
                            continue;
                        }
                    case 4: {
                            if (wireType !== 2)
                                break;
                            if (!(message.notes && message.notes.length))
                                message.notes = [];
                            message.notes.push(reader.stringVerify());
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return Previewed;
        })();

        v1.WriteSamplesRequest = (function() {

            /**
             * Properties of a WriteSamplesRequest.
             * @typedef {Object} spokewise.v1.WriteSamplesRequest.$Properties
             * @property {Uint8Array|null} [block] WriteSamplesRequest block
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a WriteSamplesRequest.
             * @memberof spokewise.v1
             * @interface IWriteSamplesRequest
             * @augments spokewise.v1.WriteSamplesRequest.$Properties
             * @deprecated Use spokewise.v1.WriteSamplesRequest.$Properties instead.
             */

            /**
             * Shape of a WriteSamplesRequest.
             * @typedef {spokewise.v1.WriteSamplesRequest.$Properties} spokewise.v1.WriteSamplesRequest.$Shape
             */

            /**
             * Constructs a new WriteSamplesRequest.
             * @memberof spokewise.v1
             * @classdesc Represents a WriteSamplesRequest.
             * @constructor
             * @param {spokewise.v1.WriteSamplesRequest.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const WriteSamplesRequest = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * WriteSamplesRequest block.
             * @member {Uint8Array} block
             * @memberof spokewise.v1.WriteSamplesRequest
             * @instance
             */
            WriteSamplesRequest.prototype.block = $util.newBuffer([]);

            /**
             * Encodes the specified WriteSamplesRequest message. Does not implicitly {@link spokewise.v1.WriteSamplesRequest.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.WriteSamplesRequest
             * @static
             * @param {spokewise.v1.WriteSamplesRequest.$Properties} message WriteSamplesRequest message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            WriteSamplesRequest.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.block != null && $Object.hasOwnProperty.call(message, "block") && message.block.length)
                    writer.uint32(/* id 1, wireType 2 =*/10).bytes(message.block);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a WriteSamplesRequest message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.WriteSamplesRequest
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.WriteSamplesRequest & spokewise.v1.WriteSamplesRequest.$Shape} WriteSamplesRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            WriteSamplesRequest.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.WriteSamplesRequest();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.block = value;
                            else
                                delete message.block;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return WriteSamplesRequest;
        })();

        v1.WriteSamplesResponse = (function() {

            /**
             * Properties of a WriteSamplesResponse.
             * @typedef {Object} spokewise.v1.WriteSamplesResponse.$Properties
             * @property {number|null} [httpStatus] WriteSamplesResponse httpStatus
             * @property {string|null} [message] WriteSamplesResponse message
             * @property {number|null} [retryAfterMs] WriteSamplesResponse retryAfterMs
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a WriteSamplesResponse.
             * @memberof spokewise.v1
             * @interface IWriteSamplesResponse
             * @augments spokewise.v1.WriteSamplesResponse.$Properties
             * @deprecated Use spokewise.v1.WriteSamplesResponse.$Properties instead.
             */

            /**
             * Shape of a WriteSamplesResponse.
             * @typedef {spokewise.v1.WriteSamplesResponse.$Properties} spokewise.v1.WriteSamplesResponse.$Shape
             */

            /**
             * Constructs a new WriteSamplesResponse.
             * @memberof spokewise.v1
             * @classdesc Represents a WriteSamplesResponse.
             * @constructor
             * @param {spokewise.v1.WriteSamplesResponse.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const WriteSamplesResponse = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * WriteSamplesResponse httpStatus.
             * @member {number} httpStatus
             * @memberof spokewise.v1.WriteSamplesResponse
             * @instance
             */
            WriteSamplesResponse.prototype.httpStatus = 0;

            /**
             * WriteSamplesResponse message.
             * @member {string} message
             * @memberof spokewise.v1.WriteSamplesResponse
             * @instance
             */
            WriteSamplesResponse.prototype.message = "";

            /**
             * WriteSamplesResponse retryAfterMs.
             * @member {number} retryAfterMs
             * @memberof spokewise.v1.WriteSamplesResponse
             * @instance
             */
            WriteSamplesResponse.prototype.retryAfterMs = 0;

            /**
             * Encodes the specified WriteSamplesResponse message. Does not implicitly {@link spokewise.v1.WriteSamplesResponse.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.WriteSamplesResponse
             * @static
             * @param {spokewise.v1.WriteSamplesResponse.$Properties} message WriteSamplesResponse message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            WriteSamplesResponse.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.httpStatus != null && $Object.hasOwnProperty.call(message, "httpStatus") && message.httpStatus !== 0)
                    writer.uint32(/* id 1, wireType 0 =*/8).uint32(message.httpStatus);
                if (message.message != null && $Object.hasOwnProperty.call(message, "message") && message.message !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.message);
                if (message.retryAfterMs != null && $Object.hasOwnProperty.call(message, "retryAfterMs") && !$Object.is(message.retryAfterMs, 0))
                    writer.uint32(/* id 3, wireType 1 =*/25).double(message.retryAfterMs);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a WriteSamplesResponse message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.WriteSamplesResponse
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.WriteSamplesResponse & spokewise.v1.WriteSamplesResponse.$Shape} WriteSamplesResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            WriteSamplesResponse.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.WriteSamplesResponse();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.uint32())
                                message.httpStatus = value;
                            else
                                delete message.httpStatus;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.message = value;
                            else
                                delete message.message;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 1)
                                break;
                            if (!$Object.is(value = reader.double(), 0))
                                message.retryAfterMs = value;
                            else
                                delete message.retryAfterMs;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return WriteSamplesResponse;
        })();

        v1.ChartRequest = (function() {

            /**
             * Properties of a ChartRequest.
             * @typedef {Object} spokewise.v1.ChartRequest.$Properties
             * @property {string|null} [addon] ChartRequest addon
             * @property {string|null} [digest] ChartRequest digest
             * @property {number|null} [offset] ChartRequest offset
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a ChartRequest.
             * @memberof spokewise.v1
             * @interface IChartRequest
             * @augments spokewise.v1.ChartRequest.$Properties
             * @deprecated Use spokewise.v1.ChartRequest.$Properties instead.
             */

            /**
             * Shape of a ChartRequest.
             * @typedef {spokewise.v1.ChartRequest.$Properties} spokewise.v1.ChartRequest.$Shape
             */

            /**
             * Constructs a new ChartRequest.
             * @memberof spokewise.v1
             * @classdesc Represents a ChartRequest.
             * @constructor
             * @param {spokewise.v1.ChartRequest.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const ChartRequest = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * ChartRequest addon.
             * @member {string} addon
             * @memberof spokewise.v1.ChartRequest
             * @instance
             */
            ChartRequest.prototype.addon = "";

            /**
             * ChartRequest digest.
             * @member {string} digest
             * @memberof spokewise.v1.ChartRequest
             * @instance
             */
            ChartRequest.prototype.digest = "";

            /**
             * ChartRequest offset.
             * @member {number} offset
             * @memberof spokewise.v1.ChartRequest
             * @instance
             */
            ChartRequest.prototype.offset = 0;

            /**
             * Encodes the specified ChartRequest message. Does not implicitly {@link spokewise.v1.ChartRequest.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.ChartRequest
             * @static
             * @param {spokewise.v1.ChartRequest.$Properties} message ChartRequest message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            ChartRequest.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.addon != null && $Object.hasOwnProperty.call(message, "addon") && message.addon !== "")
                    writer.uint32(/* id 1, wireType 2 =*/10).string(message.addon);
                if (message.digest != null && $Object.hasOwnProperty.call(message, "digest") && message.digest !== "")
                    writer.uint32(/* id 2, wireType 2 =*/18).string(message.digest);
                if (message.offset != null && $Object.hasOwnProperty.call(message, "offset") && message.offset !== 0)
                    writer.uint32(/* id 3, wireType 0 =*/24).uint32(message.offset);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a ChartRequest message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.ChartRequest
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.ChartRequest & spokewise.v1.ChartRequest.$Shape} ChartRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            ChartRequest.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.ChartRequest();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.addon = value;
                            else
                                delete message.addon;
                            continue;
                        }
                    case 2: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.stringVerify()).length)
                                message.digest = value;
                            else
                                delete message.digest;
                            continue;
                        }
                    case 3: {
                            if (wireType !== 0)
                                break;
                            if (value = reader.uint32())
                                message.offset = value;
                            else
                                delete message.offset;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return ChartRequest;
        })();

        v1.ChartResponse = (function() {

            /**
             * Properties of a ChartResponse.
             * @typedef {Object} spokewise.v1.ChartResponse.$Properties
             * @property {Uint8Array|null} [bytes] ChartResponse bytes
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */

            /**
             * Properties of a ChartResponse.
             * @memberof spokewise.v1
             * @interface IChartResponse
             * @augments spokewise.v1.ChartResponse.$Properties
             * @deprecated Use spokewise.v1.ChartResponse.$Properties instead.
             */

            /**
             * Shape of a ChartResponse.
             * @typedef {spokewise.v1.ChartResponse.$Properties} spokewise.v1.ChartResponse.$Shape
             */

            /**
             * Constructs a new ChartResponse.
             * @memberof spokewise.v1
             * @classdesc Represents a ChartResponse.
             * @constructor
             * @param {spokewise.v1.ChartResponse.$Properties=} [properties] Properties to set
             * @property {Array.<Uint8Array>} [$unknowns] Unknown fields preserved while decoding when enabled
             */
            const ChartResponse = function (properties) {
                if (properties)
                    for (let keys = $Object.keys(properties), i = 0; i < keys.length; ++i)
                        if (properties[keys[i]] != null && keys[i] !== "__proto__")
                            this[keys[i]] = properties[keys[i]];
            };

            /**
             * ChartResponse bytes.
             * @member {Uint8Array} bytes
             * @memberof spokewise.v1.ChartResponse
             * @instance
             */
            ChartResponse.prototype.bytes = $util.newBuffer([]);

            /**
             * Encodes the specified ChartResponse message. Does not implicitly {@link spokewise.v1.ChartResponse.verify|verify} messages.
             * @function encode
             * @memberof spokewise.v1.ChartResponse
             * @static
             * @param {spokewise.v1.ChartResponse.$Properties} message ChartResponse message or plain object to encode
             * @param {$protobuf.Writer} [writer] Writer to encode to
             * @returns {$protobuf.Writer} Writer
             */
            ChartResponse.encode = function (message, writer, _depth) {
                if (!writer)
                    writer = $Writer.create();
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $util.recursionLimit)
                    throw $Error("max depth exceeded");
                if (message.bytes != null && $Object.hasOwnProperty.call(message, "bytes") && message.bytes.length)
                    writer.uint32(/* id 1, wireType 2 =*/10).bytes(message.bytes);
                if (message.$unknowns != null && $Object.hasOwnProperty.call(message, "$unknowns"))
                    for (let i = 0; i < message.$unknowns.length; ++i)
                        writer.raw(message.$unknowns[i]);
                return writer;
            };

            /**
             * Decodes a ChartResponse message from the specified reader or buffer.
             * @function decode
             * @memberof spokewise.v1.ChartResponse
             * @static
             * @param {$protobuf.Reader|Uint8Array} reader Reader or buffer to decode from
             * @param {number} [length] Message length if known beforehand
             * @returns {spokewise.v1.ChartResponse & spokewise.v1.ChartResponse.$Shape} ChartResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            ChartResponse.decode = function (reader, length, _end, _depth, _target) {
                if (!(reader instanceof $Reader))
                    reader = $Reader.create(reader);
                if (_depth === $undefined)
                    _depth = 0;
                if (_depth > $Reader.recursionLimit)
                    throw $Error("max depth exceeded");
                let end, message, value;
                if (length === $undefined)
                    end = reader.len;
                else {
                    end = reader.pos + length;
                    if (end > reader.len)
                        throw $RangeError("index out of range");
                    length = reader.len;
                    reader.len = end;
                }
                message = _target || new $root.spokewise.v1.ChartResponse();
                while (reader.pos < end) {
                    let start = reader.pos;
                    let tag = reader.tag();
                    if (tag === _end) {
                        _end = $undefined;
                        break;
                    }
                    let wireType = tag & 7;
                    switch (tag >>>= 3) {
                    case 1: {
                            if (wireType !== 2)
                                break;
                            if ((value = reader.bytes()).length)
                                message.bytes = value;
                            else
                                delete message.bytes;
                            continue;
                        }
                    }
                    reader.skipType(wireType, _depth, tag);
                    if (!reader.discardUnknown) {
                        $util.makeProp(message, "$unknowns", false);
                        (message.$unknowns || (message.$unknowns = [])).push(reader.raw(start, reader.pos));
                    }
                }
                if (length !== $undefined) {
                    if (reader.pos !== end)
                        throw $RangeError("index out of range");
                    reader.len = length;
                }
                if (_end !== $undefined)
                    throw $Error("missing end group");
                return message;
            };

            return ChartResponse;
        })();

        return v1;
    })();

    return spokewise;
})();

export {
  $root as default
};
